// The controls for a job's keys. One that stands for a single key names it in `data-key`.

import type { JobFile } from "../package/index.js";
import { button, element, find, input, make } from "./dom.js";
import { attempt } from "./notice.js";
import type { History } from "./state/history.js";
import { applies } from "./state/keys.js";
import { isPicture } from "./state/names.js";
import { inputOf, type JobEdits, type Project, revised, withEdits } from "./state/project.js";
import type { Client } from "./worker/client.js";

type Control = HTMLInputElement | HTMLSelectElement;

const DEFAULT_SIDE = "48";

function isCheckbox(control: Control): control is HTMLInputElement {
  return control.type === "checkbox";
}

function showValue(control: Control, value: JobFile[string] | undefined): void {
  const text = value === undefined ? "" : String(value);
  if (isCheckbox(control)) control.checked = value !== undefined;
  else {
    // A job file may hold a value that the list lacks.
    if (control instanceof HTMLSelectElement && ![...control].some((o) => valueOf(o) === text)) {
      control.append(make("option", { value: text }, text));
    }
    control.value = text;
  }
}

function valueOf(option: Element): string {
  return (option as HTMLOptionElement).value;
}

export function connectSettings(history: History, errands: Client): void {
  const controls = [...document.querySelectorAll<Control>("[data-key]")];
  const sides = [input("width"), input("height")];
  const text = find("job-text", HTMLTextAreaElement);
  const edit = (edits: JobEdits) => history.commit(withEdits(history.project, edits));

  for (const control of controls) {
    control.onchange = () => {
      const value = isCheckbox(control) ? control.checked : control.value.trim();
      if (control.reportValidity()) edit({ [control.dataset.key ?? ""]: value || null });
    };
  }
  for (const side of sides) {
    side.onchange = () => {
      const levels = String(history.project.job.size).split("x").slice(2);
      const size = [...sides.map((each) => each.valueAsNumber), ...levels].join("x");
      if (sides.every((each) => each.reportValidity())) edit({ size });
    };
  }
  button("shuffle").onclick = () => edit({ seed: Math.floor(Math.random() * 1e6) });

  const showText = () => {
    if (!find("more", HTMLDetailsElement).open) return;
    attempt(async () => {
      // The output reports a job that is wrong.
      text.value = await errands.run("spellJob", history.project.job).catch(() => text.value);
    });
  };
  element("more").ontoggle = showText;
  text.onchange = () =>
    attempt(async () => {
      const job = await errands.run("parseJob", text.value);
      history.commit(revised(history.project, { job }));
    });

  history.follow(() => {
    const { project } = history;
    for (const control of controls) showValue(control, project.job[control.dataset.key ?? ""]);
    const [width = DEFAULT_SIDE, height = width] = String(project.job.size ?? DEFAULT_SIDE).split(
      "x",
    );
    [input("width").value, input("height").value] = [width, height];
    hideWhatDoesNotApply(controls, project);
    showText();
  });
}

function hideWhatDoesNotApply(controls: Control[], project: Project): void {
  const input = project.job.tiles ? "tiles" : isPicture(inputOf(project)) ? "pictures" : "maps";
  for (const control of controls) {
    const key = control.dataset.key ?? "";
    const isShown = applies(key, input) && (!project.endless || applies(key, "chunks"));
    control.closest(".field, .check")?.toggleAttribute("hidden", !isShown);
  }
}
