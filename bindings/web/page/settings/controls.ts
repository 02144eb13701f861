// The controls for a job's keys. One that stands for a single key names it in `data-key`.

import type { JobFile } from "../../package/index.js";
import { button, fill, gestureIn, input, make } from "../dom.js";
import type { Solver } from "../output/solver.js";
import { applies } from "../state/keys.js";
import { isPicture } from "../state/names.js";
import { inputOf, type JobEdits, type Project, withEdits } from "../state/project.js";

type Control = HTMLInputElement | HTMLSelectElement;

function isCheckbox(control: Control): control is HTMLInputElement & { type: "checkbox" } {
  return control.type === "checkbox";
}

function showValue(control: Control, value: JobFile[string] | undefined): void {
  const text = value === undefined ? "" : String(value);
  if (control instanceof HTMLSelectElement) {
    // A job file may hold a value that the list lacks.
    if (![...control.options].some((option) => option.value === text)) {
      control.append(make("option", { value: text }, text));
    }
    control.value = text;
  } else if (control.type === "checkbox") control.checked = value !== undefined;
  else fill(control, text);
}

function isShown(key: string, project: Project): boolean {
  const input = project.job.tiles ? "tiles" : isPicture(inputOf(project)) ? "pictures" : "maps";
  return applies(key, input) && (!project.endless || applies(key, "chunks"));
}

export function connectSettings(solver: Solver): void {
  const { work } = solver;
  const controls = [...document.querySelectorAll<Control>("[data-key]")];
  const sides = [input("width"), input("height")];
  const edit = (edits: JobEdits, gesture?: symbol) =>
    work.commit(withEdits(work.project, edits), gesture);

  for (const control of controls) {
    const gesture = gestureIn(control);
    control.onchange = () => {
      const value = isCheckbox(control) ? control.checked : control.value.trim();
      const edits = { [control.dataset.key ?? ""]: value || null };
      if (control.reportValidity()) edit(edits, control.type === "number" ? gesture() : undefined);
    };
  }
  for (const side of sides) {
    const gesture = gestureIn(side);
    side.onchange = () => {
      if (side.value === side.defaultValue) return;
      const levels = String(work.project.job.size).split("x").slice(2);
      const size = [...sides.map((each) => each.valueAsNumber), ...levels].join("x");
      if (sides.every((each) => each.reportValidity())) edit({ size }, gesture());
    };
  }
  button("shuffle").onclick = () => edit({ seed: Math.floor(Math.random() * 1e6) });

  /** Where the job names no size, the library's choice shows. */
  const showSize = () => {
    const [{ job, endless }, solution] = [work.project, solver.shown?.solution];
    const chosen = solution ? `${solution.width}x${solution.height}` : "";
    const [width = "", height = width] = String(job.size ?? chosen).split(/x/i);
    for (const [index, side] of sides.entries()) {
      fill(side, index === 0 ? width : height);
      side.disabled = job.regrow !== undefined && !endless;
    }
  };
  solver.follow(() => {
    if (work.project.job.size === undefined && !solver.isSolving) showSize();
  });
  work.follow(() => {
    for (const control of controls) {
      const key = control.dataset.key ?? "";
      showValue(control, work.project.job[key]);
      control.closest(".field, .check")?.toggleAttribute("hidden", !isShown(key, work.project));
    }
    showSize();
  });
}
