// Makes a project of what the user chose, and finds the files that it names.

import { prepare, type Prepared, WavetileError } from "../../../package/index.js";
import { MAX_OUTPUT_CELLS } from "../../state/limits.js";
import { baseName, extensionOf, isPicture, stemOf } from "../../state/names.js";
import { type Files, newProject, type Project } from "../../state/project.js";
import { using } from "../using.js";
import { type Choice, mentions } from "./choices.js";
import { fromJobFile, thawed } from "./jobs.js";
import { bestMatch, homeOf, relinked, withFiles } from "./placing.js";

export interface Completed {
  project: Project;
  /** A file that is still missing, and those that were given and could be it. */
  question?: { wanted: string; candidates: string[] };
  /** Whether any file was put in place. */
  hasGained: boolean;
}

/** Each round places the files that one more level of references names. */
const MAX_ROUNDS = 500;
/** The library's default side, which it gives only where the sample is shorter. */
const DEFAULT_SIDE = 48;
/** Outputs that fill the screen, by what a cell is drawn as. */
const SUITED = { pixel: [96, 64], character: [72, 28], tile: [42, 28] } as const;

/** Art is read, and so missed, only when it is drawn. */
function cellWidth(prepared: Prepared): number {
  return prepared.draw({ width: 1, height: 1, depth: 1, cells: [0] }).width;
}

/** A size that suits the screen, and is larger than the sample as far as the page can go. */
function suitedSize(prepared: Prepared): string {
  const look =
    prepared.kind === "pixels" ? "pixel" : cellWidth(prepared) > 1 ? "tile" : "character";
  const [wide, tall] = SUITED[look];
  const sample = prepared.job.tiles ? { width: 0, height: 0 } : prepared.sample(0);
  const side = (usual: number, suited: number, own: number) =>
    usual === DEFAULT_SIDE ? Math.max(suited, 2 * own) : usual;
  const [width, height] = [
    side(prepared.width, wide, sample.width),
    side(prepared.height, tall, sample.height),
  ];
  const share = Math.min(1, Math.sqrt(MAX_OUTPUT_CELLS / (width * height * prepared.depth)));
  return [width, height].map((length) => Math.floor(length * share)).join("x");
}

function isLike(a: string, b: string): boolean {
  return isPicture(a) ? isPicture(b) : extensionOf(a) === extensionOf(b);
}

/** A failure other than a missing file is left for the output to show, with its remedies. */
async function complete(start: Project, pool: Files, needsSize: boolean): Promise<Completed> {
  let [project, hasGained] = [relinked(start), false];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    try {
      const size = await using(await prepare(project.job, project.files), suitedSize);
      const job = needsSize ? { ...project.job, size } : project.job;
      return { project: thawed({ ...project, job }), hasGained };
    } catch (error) {
      if (!(error instanceof WavetileError)) throw error;
      const missing = error.facts.status === "bad_input" ? error.missing : [];
      const found = missing.flatMap((wanted) => {
        const [home, file] = [homeOf(wanted), pool[bestMatch(wanted, pool) ?? ""]];
        return file && !Object.hasOwn(project.files, home) ? [[home, file] as const] : [];
      });
      if (found.length === 0) return { project, hasGained, ...question(missing, project, pool) };
      [project, hasGained] = [await withFiles(project, Object.fromEntries(found)), true];
    }
  }
  return { project, hasGained };
}

function question(missing: readonly string[], project: Project, pool: Files) {
  const job = { "job.json": new TextEncoder().encode(JSON.stringify(project.job)) };
  const isNamed = mentions({ ...project.files, ...job }, [
    ...Object.keys(project.files),
    "job.json",
  ]);
  const questions = missing.map((wanted) => {
    const isSpare = (path: string) => !isNamed(path) || baseName(path) === baseName(wanted);
    const candidates = Object.keys(pool).filter((path) => isLike(wanted, path) && isSpare(path));
    return { wanted, candidates };
  });
  const first = questions.find(({ candidates }) => candidates.length > 0);
  return first && { question: first };
}

export interface Opening {
  choice: Choice;
  /** Those that the user did not take. */
  others: Choice[];
  files: Files;
}

/** These files, those that they name, and so on. */
function withNamed(paths: string[], given: Files): string[] {
  const isNamed = mentions(given, paths);
  const more = Object.keys(given).filter((path) => !paths.includes(path) && isNamed(path));
  return more.length > 0 ? withNamed([...paths, ...more], given) : paths;
}

/** A job or a tile set can use files that it does not name in full, so it keeps any spare ones. */
function filesFor({ choice, others, files }: Opening): Files {
  const pathsOf = ({ inputs, maps = [] }: Choice) => [...inputs, ...maps];
  const [used, unwanted] = [withNamed(pathsOf(choice), files), others.flatMap(pathsOf)];
  const keepsSpare = choice.kind === "job" || choice.kind === "tile set";
  const isKept = (path: string) => used.includes(path) || (keepsSpare && !unwanted.includes(path));
  return Object.fromEntries(Object.entries(files).filter(([path]) => isKept(path)));
}

export async function open(opening: Opening): Promise<Completed> {
  const [{ choice, files: given }, files] = [opening, filesFor(opening)];
  const { name, kind, inputs, maps = [] } = choice;
  const [first = ""] = inputs;
  if (kind === "job") return complete(await fromJobFile(first, files), given, false);

  const pairs = maps.map((path) => `${path}=${stemOf(path)}-output.png`);
  const material = maps.length > 0 && { with: pairs, periodic: "xy" };
  const input = kind === "tile set" ? { tiles: first } : { samples: inputs, ...material };
  return complete(newProject(name, files, { ...input, seed: 1 } as Project["job"]), given, true);
}

export interface Supply {
  project: Project;
  files: Files;
  /** The user's word on which file is the missing one. */
  answer?: { wanted: string; path: string } | undefined;
}

/** Adds the files that a project lacks, and changes nothing else that the user has set. */
export async function supply({ project, files, answer }: Supply): Promise<Completed> {
  const file = answer && files[answer.path];
  const answered = file ? await withFiles(project, { [homeOf(answer.wanted)]: file }) : project;
  const isBare = Object.keys(project.job).every((key) =>
    ["samples", "tiles", "seed"].includes(key),
  );
  const spare = Object.entries(files).filter(([path]) => path !== answer?.path);
  return complete(answered, Object.fromEntries(spare), isBare);
}
