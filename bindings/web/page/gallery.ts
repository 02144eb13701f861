import type { JobFile } from "../package/index.js";
import { element, make } from "./dom.js";
import examples from "./examples.json";
import { attempt } from "./notice.js";
import type { History } from "./state/history.js";
import { baseName } from "./state/names.js";
import { newProject, type Project } from "./state/project.js";

/** The build copies each one's files from `samples`, and draws its thumbnail. */
interface Example {
  name: string;
  kind: string;
  /** The input first. The job names them without their folders. */
  files: string[];
  job: JobFile;
}

const EXAMPLES = examples as unknown as [Example, ...Example[]];

async function load({ name, files, job }: Example): Promise<Project> {
  const entries = files.map(async (path) => {
    const response = await fetch(`samples/${path}`);
    if (!response.ok) throw new Error(`${path} could not be loaded; reload the page`);
    return [baseName(path), new Uint8Array(await response.arrayBuffer())] as const;
  });
  return newProject(name, Object.fromEntries(await Promise.all(entries)), job);
}

export function firstExample(): Promise<Project> {
  return load(EXAMPLES[0]);
}

export function showGallery(history: History): void {
  let latest: Example | undefined;
  const buttons = EXAMPLES.map((example, index) => {
    const onclick = () =>
      attempt(async () => {
        latest = example;
        const project = await load(example);
        if (latest === example) history.commit(project);
      });
    return make(
      "button",
      { type: "button", onclick, value: example.name },
      make("img", { src: `thumbnails/${index}.png`, alt: "" }),
      make("span", {}, example.name, " ", make("small", {}, example.kind)),
    );
  });
  element("gallery").replaceChildren(...buttons);
  history.follow(() => {
    for (const button of buttons)
      button.ariaCurrent = String(button.value === history.project.name);
  });
}
