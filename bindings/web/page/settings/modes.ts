// What to make of the sample: a new output, or the sample itself with one region regrown.

import { button, choose, chosen, element, input } from "../dom.js";
import type { Opener } from "../opener.js";
import type { OutputPanel } from "../output/panel.js";
import { isPicture } from "../state/names.js";
import { inputOf, withRegion } from "../state/project.js";
import { newDocument } from "../state/workspace.js";

const GROUP = "mode";

const NOTES: Partial<Record<string, string>> = {
  edges: "The sample, with its edges regrown so that it tiles.",
  holes: "Brush over what should go. Erased parts fill in too.",
  inside: "Versions of the sample that all tile with each other.",
};

export function connectModes(opener: Opener, output: OutputPanel): void {
  const { work } = opener;
  element("modes").onchange = () => {
    const region = chosen(GROUP);
    input("repeat").checked = region === "edges";
    work.commit(withRegion(work.project, region || null));
    output.tools.take(region === "holes" ? "regrow" : "move");
  };
  button("adopt").onclick = () => {
    const order = output.solver.order();
    opener.open("the result", async (run) => newDocument(await run("adopt", order)));
  };
  work.follow(() => {
    const { job, endless } = work.project;
    const region = String(job.regrow ?? "");
    choose(GROUP, region);
    element("modes").hidden = job.tiles !== undefined || endless;
    element("mode-note").hidden = element("modes").hidden || !NOTES[region];
    element("mode-text").textContent = NOTES[region] ?? "";
    button("adopt").hidden = region === "inside" || !isPicture(inputOf(work.project));
  });
}
