// Makes a project of a job file, with its marks and regrown parts as things that can still change.

import { decode } from "fast-png";

import { type JobFile, loadJob } from "../../../package/index.js";
import { stepsOf } from "../../state/first-format.js";
import { fromStamp, type Stamp } from "../../state/link.js";
import { baseName, folderOf, OWN, stemOf } from "../../state/names.js";
import { edited, type Files, forPage, inputOf, listOf } from "../../state/project.js";
import { newProject, type Project, withEdits } from "../../state/project.js";
import { type Marks, type Names, placeOf } from "../../state/steps.js";
import { AIR } from "../guides.js";
import { textOf } from "./choices.js";

/** In the first format, a template's empty cells were also pinned. */
const EMPTY = /^(0(\+0)*|-1)$/;

function pick(files: Files, isWanted: (path: string) => boolean, cut = 0): Files {
  const wanted = Object.entries(files).filter(([path]) => isWanted(path));
  return Object.fromEntries(wanted.map(([path, file]) => [path.slice(cut), file]));
}

export async function fromJobFile(path: string, given: Files): Promise<Project> {
  const stamp = await fromStamp(textOf(given, path));
  // A download's paths start at its job file, wherever it was unpacked.
  const folder = stamp ? folderOf(path) : "";
  const [name, files] = [
    path.slice(folder.length),
    pick(given, (each) => each.startsWith(folder), folder.length),
  ];
  const job = forPage(await loadJob(name, { [name]: files[name] ?? "" }));
  if (stamp) return stamped(stamp, job, files);
  const others = pick(files, (each) => each !== name);
  return newProject(stemOf(inputOf({ job })) || stemOf(path), others, { seed: 1, ...job });
}

/** Keys that were edited since the download are changes to the project, as if made on the page. */
function stamped({ project: saved, job: before }: Stamp, job: JobFile, given: Files): Project {
  const isOwn = (path: string) => path in saved.files || !/^(playground-|job\.toml$)/.test(path);
  const project = { ...saved, job: forPage(saved.job), files: pick(given, isOwn) };
  const keys = Object.keys({ ...before, ...job });
  const changed = keys.filter((key) => String(before[key]) !== String(job[key]));
  if (changed.length === 0) return project;
  const edits = Object.fromEntries(changed.map((key) => [key, job[key] ?? null]));
  const revised = withEdits(project, edits);
  if (!changed.includes("pin")) return revised;
  const pin = listOf(job.pin).filter((each) => !each.endsWith(AIR));
  return { ...revised, keep: {}, job: { ...revised.job, pin } };
}

/** Turns the pins of a sound job into marks, and so too what the first format wrote into files. */
export function thawed(project: Project): Project {
  const { job, files } = project;
  if ((job.regrow ?? job.chunk ?? job.graph) !== undefined || project.steps.length > 0)
    return project;
  const own = (key: string) => {
    const path = String(job[key]);
    return baseName(path).startsWith(OWN + key) ? path : undefined;
  };
  const [template, sketch] = [own("template"), own("sketch")];
  const [marker = "?"] = listOf(job.free);
  const frozen = template === undefined ? null : gridIn(files, template, marker);
  const pins = listOf(job.pin).map((pin) => /^(\d+,\d+(?:,\d+)?)=(.+)$/s.exec(pin) ?? []);
  const marks = pins.map(([, key = "", name = ""]) => [key, name] as const);
  // Two pins on one cell narrow each other down, which one mark cannot do.
  if (new Set(marks.map(([key]) => key).filter(Boolean)).size < marks.length) return project;
  const isFiller = (key: string, name: string) =>
    EMPTY.test(name) && frozen?.[0]?.[placeOf(key).y]?.[placeOf(key).x] === name;
  return {
    ...project,
    job: edited(job, {
      pin: null,
      ...(template !== undefined && { template: null, free: null }),
      ...(sketch !== undefined && { sketch: null }),
    }),
    files: pick(files, (path) => path !== template && path !== sketch),
    keep: { ...project.keep, ...Object.fromEntries(marks.filter((mark) => !isFiller(...mark))) },
    sketch: sketch === undefined ? project.sketch : sketchIn(files, sketch),
    steps: stepsOf(frozen),
  };
}

function gridIn(files: Files, path: string, marker: string): Names<string | null> {
  const { cells } = JSON.parse(textOf(files, path)) as { cells: Names };
  return cells.map((level) => level.map((row) => row.map((it) => (it === marker ? null : it))));
}

function sketchIn(files: Files, path: string): Marks {
  const [rows = []] = path.endsWith(".json") ? gridIn(files, path, "?") : [colorsIn(files, path)];
  const marks = rows.flatMap((row, y) =>
    row.flatMap((name, x) => (name === null ? [] : [[`${x},${y}`, name] as const])),
  );
  return Object.fromEntries(marks);
}

function colorsIn(files: Files, path: string): (string | null)[][] {
  const { width, height, data } = decode(files[path] ?? new Uint8Array());
  const color = (at: number) => {
    const digits = Array.from(data.subarray(4 * at, 4 * at + 4), (byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    return digits[3] === "00" ? null : `#${digits.join("").replace(/ff$/, "")}`;
  };
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => color(y * width + x)),
  );
}
