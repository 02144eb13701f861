// What the page asks of a worker. Each task gets a whole project, so a new worker can take over.

import { zipSync } from "fflate";

import * as wavetile from "../../package/index.js";
import type { Bytes, Diagnostic, JobFile, Prepared, Size } from "../../package/index.js";
import type { Box } from "../layout.js";
import { MAX_SWATCHES } from "../state/limits.js";
import { JOB_FILE } from "../state/names.js";
import { edited, forPage, inputOf, type Project } from "../state/project.js";
import { open } from "./opening.js";
import { bitmapOf, landmarksOf, pictureOf, stripOf } from "./pictures.js";
import { ready } from "./preparing.js";
import { using } from "./using.js";

export interface Solution extends Size {
  picture: ImageBitmap;
  cells: Uint32Array;
  names: string[];
  /** The values that can be painted, and a row of their pictures. */
  swatches: { names: string[]; strip: ImageBitmap };
  formats: string[];
  note: string | null;
  warnings: readonly Diagnostic[];
  /** Nothing if cells are squares. */
  landmarks: Box[] | undefined;
}

export interface Download {
  name: string;
  bytes: Bytes;
}

function paintable(plain: Prepared): { names: string[]; cells: number[] } {
  const all = plain.names().map((name, value) => ({ name, value }));
  const shown = all.filter(({ name }) => name !== "").slice(0, MAX_SWATCHES);
  return { names: shown.map(({ name }) => name), cells: shown.map(({ value }) => value) };
}

function zipped(name: string, files: Project["files"]): Download {
  const entries = Object.entries(files).map(([path, file]) => [path.replace(/^\//, ""), file]);
  return { name, bytes: zipSync(Object.fromEntries(entries) as Project["files"]) };
}

function outputName({ name }: Project, extension: string): string {
  return `${name.replace(/[^\p{L}\p{N}_-]+/gu, "-")}-output.${extension}`;
}

/** A download of an endless world is one `chunk` of it. */
interface Wish {
  project: Project;
  chunk: string | null;
  scale: number;
}

function wishedKeys({ project, chunk, scale }: Wish) {
  return { ...(project.endless && { chunk }), scale: scale > 1 ? scale : null };
}

export const tasks = {
  open,

  async solve(project: Project, onProgress: wavetile.OnProgress): Promise<Solution> {
    const { plain, steered } = await ready(project);
    const made = project.endless ? steered.chunk(0, 0) : steered.generate({ onProgress });
    const { names, cells } = paintable(plain);
    return using(made, async (result) => {
      const picture = await pictureOf(steered, result);
      const landmarks = landmarksOf(steered, picture);
      const strip = landmarks
        ? await stripOf(plain, cells)
        : await pictureOf(plain, { width: cells.length, height: 1, depth: 1, cells });
      return {
        width: result.width,
        height: result.height,
        depth: result.depth,
        picture,
        landmarks,
        cells: result.cells,
        names: steered.names(),
        swatches: { names, strip },
        formats: steered.formats(),
        note: steered.note,
        warnings: steered.warnings,
      };
    });
  },

  async chunk({ project, x, y }: { project: Project; x: number; y: number }) {
    const { steered } = await ready(project);
    return using(steered.chunk(x, y), (result) => pictureOf(steered, result));
  },

  async playback(project: Project): Promise<ImageBitmap[]> {
    return Promise.all((await ready(project)).steered.playback().map(bitmapOf));
  },

  /** A picture of an input that is not one itself. */
  async preview(project: Project): Promise<ImageBitmap> {
    const input = inputOf(project);
    // A template with no free cell comes back as it is.
    const job = project.job.tiles ? { tiles: input } : { samples: input, template: input, n: 1 };
    return using(await wavetile.prepare(job, project.files), (prepared) =>
      project.job.tiles
        ? bitmapOf(prepared.sheet())
        : using(prepared.generate(), (result) => pictureOf(prepared, result)),
    );
  },

  /** One file, or an archive if it needs others beside it. */
  async encode(wish: Wish & { format: string }): Promise<Download> {
    const { project, format } = wish;
    const name = outputName(project, format);
    const prepared = (await ready(project)).steered.adapt(wishedKeys(wish));
    const files = await using(prepared.generate(), (result) => result.encode(name));
    prepared.free();
    const needed = ["tmx", "tmj"].includes(format) ? { ...project.files, ...files } : files;
    const only = Object.keys(needed).length === 1 ? needed[name] : undefined;
    return only ? { name, bytes: only } : zipped(`${name}.zip`, needed);
  },

  async packJob(wish: Wish): Promise<Download> {
    const { project } = wish;
    const { steered, files } = await ready(project);
    const own = steered.kind === "characters" ? ["txt"] : [];
    const output = ["png", ...own].map((format) => outputName(project, format));
    const job = edited(steered.job, { ...wishedKeys(wish), output });
    const text = new TextEncoder().encode(await wavetile.saveJob(job, JOB_FILE));
    return zipped(outputName(project, "zip").replace(/output(?=\.zip$)/, "job"), {
      ...files,
      [JOB_FILE]: text,
    });
  },

  spellJob(job: JobFile): Promise<string> {
    return wavetile.saveJob(job, JOB_FILE);
  },

  async parseJob(text: string): Promise<JobFile> {
    return forPage(await wavetile.loadJob(JOB_FILE, { [JOB_FILE]: text }));
  },
};
