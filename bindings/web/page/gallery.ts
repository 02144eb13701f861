import type { JobFile } from "../package/index.js";
import { element, make, scrollSideways } from "./dom.js";
import examples from "./examples.json";
import type { Opener } from "./opener.js";
import { baseName } from "./state/names.js";
import { newProject } from "./state/project.js";
import { newDocument, type Opened } from "./state/workspace.js";

/** The build copies each one's files from `samples`, and draws its thumbnail. */
interface Example {
  name: string;
  kind: string;
  /** The input first. The job names them without their folders. */
  files: string[];
  job: JobFile;
}

const EXAMPLES = examples as unknown as [Example, ...Example[]];

async function load({ name, files, job }: Example): Promise<Opened> {
  const entries = files.map(async (path) => {
    const response = await fetch(`samples/${path}`);
    if (!response.ok) throw new Error(`${path} could not be loaded; reload the page`);
    return [baseName(path), new Uint8Array(await response.arrayBuffer())] as const;
  });
  return newDocument(newProject(name, Object.fromEntries(await Promise.all(entries)), job), true);
}

export function firstExample(): Promise<Opened> {
  return load(EXAMPLES[0]);
}

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

export function showGallery(opener: Opener): void {
  const gallery = element("gallery");
  const buttons = EXAMPLES.map((example, index) =>
    make(
      "button",
      {
        type: "button",
        value: example.name,
        onclick: () => opener.open(example.name, () => load(example)),
      },
      make("img", { src: `thumbnails/${index}.png`, alt: "" }),
      make("span", {}, example.name, " ", make("small", {}, example.kind)),
    ),
  );
  gallery.replaceChildren(...buttons);
  scrollSideways(gallery);

  // The whole gallery is one stop for Tab, and the arrow keys move within it.
  const makeStop = (stop: EventTarget | null | undefined) => {
    for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  };
  makeStop(buttons[0]);
  gallery.addEventListener("focusin", ({ target }) => makeStop(target));
  gallery.onkeydown = (event) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
  };

  opener.work.follow(() => {
    const { name } = opener.work.project;
    for (const button of buttons) button.ariaCurrent = String(button.value === name);
  });
}
