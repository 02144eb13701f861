// Makes a project of whatever files were dropped.

import type { JobFile, Pixels, Prepared } from "../../package/index.js";
import { loadJob, prepare, WavetileError } from "../../package/index.js";
import { tidy } from "../../package/paths.js";
import {
  baseName,
  extensionOf,
  isPicture,
  JOB_FILE,
  PICTURES,
  withoutExtension,
} from "../state/names.js";
import { edited, inputOf, newProject, type Project } from "../state/project.js";
import { using } from "./using.js";

type Files = Project["files"];

/** A file of an earlier kind may name those of later ones. */
const KINDS = [
  ["tmx", "tmj"],
  ["json", "toml", "xml"],
  ["tsx", "tsj"],
  ["txt", "text", "csv", "tsv", "vox"],
  PICTURES,
];
const FOLDER = "input/";
/** Each round places the files that one more level of references names. */
const MAX_ROUNDS = 500;

export async function open(given: Files): Promise<Project> {
  const jobFile = await jobFileAmong(given);
  let files = given;
  let roots = jobFile === undefined ? inputsAmong(given) : [jobFile];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    try {
      return await (jobFile === undefined ? fromInputs(roots, files) : fromJobFile(roots, files));
    } catch (error) {
      const missing = error instanceof WavetileError ? error.missing : [];
      const moved = movedTo(missing, files);
      if (!moved) break;
      files = moved;
      // Nothing may lie above the top folder, or a download could not hold it.
      while (Object.keys(files).some((path) => path.startsWith("../"))) {
        const lowered = (path: string) => (path.startsWith("/") ? path : tidy(FOLDER + path));
        files = Object.fromEntries(Object.entries(files).map(([at, file]) => [lowered(at), file]));
        roots = roots.map(lowered);
      }
    }
  }
  // Solving it shows the failure, with its remedies.
  const [first = ""] = roots;
  if (jobFile !== undefined) return projectOf(await loadJob(first, files), files);
  const input: JobFile = isTileSet(first, files) ? { tiles: first } : { samples: roots };
  return projectOf({ ...input, size: "48x32" }, files);
}

function projectOf(job: JobFile, files: Files): Project {
  return newProject(withoutExtension(baseName(inputOf({ job }))), files, { seed: 1, ...job });
}

function mentions(files: Files, path: string, word: string): boolean {
  return new TextDecoder().decode(files[path]).includes(word);
}

function isTileSet(path: string, files: Files): boolean {
  const extension = extensionOf(path);
  if (extension === "json") return !['"layers"', '"cells"'].some((k) => mentions(files, path, k));
  return ["toml", "xml", "tsx", "tsj"].includes(extension);
}

async function jobFileAmong(files: Files): Promise<string | undefined> {
  // A download may also hold the job file that its work began with.
  for (const path of [JOB_FILE, ...Object.keys(files)]) {
    const job = await loadJob(path, { [path]: files[path] ?? "" }).catch(() => undefined);
    if (job?.samples ?? job?.tiles) return path;
  }
  return undefined;
}

function inputsAmong(files: Files): string[] {
  const paths = Object.keys(files).sort();
  const groups = KINDS.map((kind) => paths.filter((path) => kind.includes(extensionOf(path))));
  const group = groups.find((candidates) => candidates.length > 0) ?? paths;
  if (group.every(isPicture)) return group;
  const map = group.find((path) => !isTileSet(path, files));
  return map === undefined ? group.slice(0, 1) : [map];
}

async function fromJobFile([path = ""]: string[], files: Files): Promise<Project> {
  const others = Object.fromEntries(Object.entries(files).filter(([name]) => name !== path));
  const project = projectOf(await loadJob(path, files), others);
  return using(await prepare(project.job, others), (prepared) => {
    drawCell(prepared);
    return project;
  });
}

/** With an output that suits the screen. */
async function fromInputs(input: string[], files: Files): Promise<Project> {
  return using(await prepare({ input }, files), (prepared) => {
    const small = prepared.kind === "pixels" ? "96x64" : "72x28";
    const flat = drawCell(prepared).width > 1 ? "42x28" : small;
    return projectOf(edited(prepared.job, { size: prepared.height === 1 ? "64x1" : flat }), files);
  });
}

/** Art is read, and so missed, only when it is drawn. */
function drawCell(prepared: Prepared): Pixels {
  return prepared.draw({ width: 1, height: 1, depth: 1, cells: [0] });
}

/** Files arrive without their folders, so each goes where a file of its name is looked for. */
function movedTo(missing: readonly string[], files: Files): Files | undefined {
  const byName = new Map(Object.entries(files).map(([at, file]) => [foldedName(at), file]));
  const found = missing.flatMap((path) => {
    const file = byName.get(foldedName(path));
    return file ? [[path, file] as const] : [];
  });
  return found.length > 0 ? { ...files, ...Object.fromEntries(found) } : undefined;
}

function foldedName(path: string): string {
  return baseName(path).toLowerCase();
}
