// Makes the job that holds a finished picture, and regrows one part of it.

import type { Generated, Prepared } from "../../package/index.js";
import { type Area, without } from "../state/area.js";
import { applies, narrowed } from "../state/keys.js";
import { extensionOf, isEditorMap, OWN } from "../state/names.js";
import { edited, inputOf, listOf, mapsOf, type Project } from "../state/project.js";
import { areaOfMarks, type Marking, type Marks, type Names } from "../state/steps.js";
import { gridFile, maskFile, type Recipe, withMarks } from "./guides.js";

/** The files of a picture, and the marks that it does not show yet. */
export interface Held {
  project: Project;
  plain: Prepared;
  picture: Recipe;
  marking: Marking;
  unmet: Marks;
}

/**
 * A template has no normals or heights, and a healed picture must not learn its holes again. Such a
 * result is held as the sample itself.
 */
function isOwnSample({ job }: Project, plain: Prepared): boolean {
  return plain.kind === "pixels" && plain.depth === 1 && (job.with ?? job.regrow) !== undefined;
}

/** The job that has this result as its sample, in files whose names start with `stem`. */
export function asSample(project: Project, result: Generated, stem: string): Recipe {
  const encoded = (path: string) => result.encode(path)[path] ?? new Uint8Array();
  const outputs = [...new Set(mapsOf(project).map(({ output }) => output))];
  const maps = outputs.map((output) => ({ input: stem + output.replaceAll("/", "-"), output }));
  const sample = `${stem}sample.png`;
  // The result is already cleaned as the keys for pictures ask.
  const job = edited(narrowed(project.job, "maps"), {
    samples: [sample],
    with: maps.length > 0 ? maps.map(({ input, output }) => `${input}=${output}`) : null,
    ...{ "input-format": null, ignore: null, template: null, size: null, regrow: null },
  });
  const files = maps.map(({ input, output }) => [input, encoded(output)] as const);
  return { job, files: { [sample]: encoded(sample), ...Object.fromEntries(files) } };
}

/** A result lacks some colours that can be painted, so a material's own samples are learned too. */
function withOwnSamples({ job, files }: Recipe, { job: own }: Project): Recipe {
  const changesSamples = (key: string) =>
    ["regrow", "ignore", "input-format"].includes(key) || (key !== "with" && !applies(key, "maps"));
  if (Object.keys(own).some(changesSamples)) return { job, files };
  const both = (key: string) => [...listOf(job[key]), ...listOf(own[key])];
  return { job: { ...job, samples: both("samples"), with: both("with") }, files };
}

/** The job and files that stand for a picture, which is a result or a grid of names. */
export function holding(project: Project, plain: Prepared, source: Generated | Names): Recipe {
  const asTemplate = (template: string, files: Recipe["files"]) => {
    return { job: { ...project.job, template }, files };
  };
  if (!("encode" in source)) {
    return asTemplate(`${OWN}held.json`, { [`${OWN}held.json`]: gridFile(source) });
  }
  if (isOwnSample(project, plain)) {
    return withOwnSamples(asSample(project, source, `${OWN}held-`), project);
  }
  // An editor's map holds objects too, and a PNG is far smaller than a grid of colours.
  const [input, isFlatPicture] = [inputOf(project), plain.kind === "pixels" && plain.depth === 1];
  const format = isEditorMap(input) ? extensionOf(input) : isFlatPicture ? "png" : "json";
  const path = `${OWN}held.${format}`;
  return asTemplate(path, source.encode(path));
}

export function regrowing({ project, plain, picture, marking, unmet }: Held, part: Area): Recipe {
  const path = `${OWN}part.png`;
  const job = edited(picture.job, { regrow: path, "template-at": null, free: null, chunk: null });
  // A sample does not learn the part that is regrown, so a colour that is kept there may be lost.
  const isSample = job.template === undefined;
  const met = without(areaOfMarks(marking.keep), areaOfMarks(unmet));
  const free = isSample && without(part, met).length > 0 ? without(part, met) : part;
  const files = { ...picture.files, [path]: maskFile(free, plain) };
  const steering = isSample ? { ...marking, keep: unmet } : marking;
  return withMarks({ job, files }, project.job.regrow ? { keep: {}, sketch: {} } : steering, plain);
}
