// Makes the files that the user takes away.

import { zipSync } from "fflate";

import { type Bytes, type Generated, loadJob, saveJob } from "../../package/index.js";
import { type OnProgress, WavetileError } from "../../package/index.js";
import { toStamp } from "../state/link.js";
import { extensionOf, isEditorMap, isPicture, JOB_FILE, withoutExtension } from "../state/names.js";
import { edited, type Files, forPage, inputOf, listOf, mapsOf } from "../state/project.js";
import { markingOf, type Project } from "../state/project.js";
import { grow, type Order, wholeRecipe } from "./growing.js";
import { pinsOf, type Recipe } from "./guides.js";
import { jobOf, plainOf } from "./preparing.js";
import { seedsOf } from "./solution.js";
import { using } from "./using.js";

export interface Download {
  name: string;
  bytes: Bytes;
}

/** A download of an endless world is one `chunk` of it. */
export interface Wish extends Order {
  chunk: string | null;
  scale: number;
}

/** `unzip` reads names as UTF-8 only in an archive from Unix, which also needs permissions. */
const FROM_UNIX = { os: 3, attrs: 0o100644 * 2 ** 16 };

function zipped(name: string, files: Files): Download {
  const entries = Object.entries(files).map(([path, file]) => {
    const level = isPicture(path) ? 0 : 6;
    return [path.replace(/^\//, ""), [file, { ...FROM_UNIX, level }]] as const;
  });
  return { name, bytes: zipSync(Object.fromEntries(entries) as unknown as Files) };
}

function stemOf({ name }: Project): string {
  return name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
}

function wishedKeys({ project, chunk, scale }: Wish) {
  return { ...(project.endless && { chunk }), scale: scale > 1 ? scale : null };
}

/** One file, or an archive if there are several or it needs others beside it. */
export async function encode(wish: Wish & { format: string }, onProgress: OnProgress) {
  const [{ project, format }, grown] = [wish, await grow(wish, onProgress)];
  const name = `${stemOf(project)}-output.${format}`;
  const paths = [name, ...(isPicture(name) ? mapsOf(project).map(({ output }) => output) : [])];
  const seeds = seedsOf(project, grown);
  const files: Record<string, Bytes> = isEditorMap(name) ? { ...project.files } : {};
  const add = (result: Generated, index: number) => {
    for (const path of new Set(paths)) {
      const { [path]: main = new Uint8Array(), ...beside } = result.encode(path);
      const numbered = `${withoutExtension(path)}-${index}.${extensionOf(path)}`;
      Object.assign(files, beside, { [seeds.length > 1 ? numbered : path]: main });
    }
  };
  if (seeds.length === 1 && wish.scale === 1 && !project.endless) add(grown.result, 0);
  else {
    await using(grown.prepared.adapt(wishedKeys(wish)), async (prepared) => {
      for (const [index, seed] of seeds.entries()) {
        const inAll = (done: number) => onProgress((index + done) / seeds.length);
        await using(prepared.generate({ seed, onProgress: inAll }), (it) => add(it, index));
      }
    });
  }
  const only = Object.keys(files).length === 1 ? files[name] : undefined;
  return only ? { name, bytes: only } : zipped(`${name}.zip`, files);
}

/** Work that has no result still has a job, which fails under the command as it does here. */
async function recipeOf(order: Order): Promise<Recipe & { formats: string[]; count: number }> {
  const { project } = order;
  const marking = markingOf(project);
  try {
    const grown = await grow(order);
    const count = seedsOf(project, grown).length;
    return { ...grown.recipe, formats: grown.prepared.formats(), count };
  } catch (error) {
    if (!(error instanceof WavetileError)) throw error;
  }
  const plain = await plainOf(project).catch(() => undefined);
  if (plain) return { ...wholeRecipe(project, marking, plain), formats: plain.formats(), count: 1 };
  const pin = [...listOf(project.job.pin), ...pinsOf(Object.entries(marking.keep))];
  return { job: { ...jobOf(project), pin }, files: {}, formats: ["png"], count: 1 };
}

/** A picture, and for a map also the kind of file that it came in. */
function outputsOf(project: Project, formats: string[]): string[] {
  const input = extensionOf(inputOf(project));
  const own = isPicture(inputOf(project)) ? [] : [project.job.tiles ? "tmx" : input];
  const written = ["png", ...own].filter((format) => formats.includes(format));
  return written.map((format) => `${stemOf(project)}-output.${format}`);
}

export async function packJob(wish: Wish): Promise<Download> {
  const { project } = wish;
  const { job, files, formats, count } = await recipeOf(wish);
  const writing = { output: outputsOf(project, formats), variations: count > 1 ? count : null };
  const text = await saveJob(edited(job, { ...wishedKeys(wish), ...writing }), JOB_FILE);
  const stamp = await toStamp(project, forPage(await loadJob(JOB_FILE, { [JOB_FILE]: text })));
  const jobFile = new TextEncoder().encode(text + stamp);
  return zipped(`${stemOf(project)}-job.zip`, { ...project.files, ...files, [JOB_FILE]: jobFile });
}
