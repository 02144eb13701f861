// Prepares a project's job, without what was painted on the output, and learns again only when it must.

import { type JobFile, prepare, type Prepared } from "../../package/index.js";
import { narrowed } from "../state/keys.js";
import { MAX_OUTPUT_CELLS } from "../state/limits.js";
import type { Files, Project } from "../state/project.js";

let last: { plain: Prepared; files: Files } | undefined;

export function areEqual(a: Files, b: Files): boolean {
  // It compares bytes far faster than a loop would.
  return indexedDB.cmp(Object.entries(a), Object.entries(b)) === 0;
}

export function jobOf({ job, endless }: Project): JobFile {
  return endless ? { ...narrowed(job, "chunks"), chunk: "0,0" } : job;
}

/** Prepares this job from the same files as `earlier`, which saves learning if it can. */
export function adapted(earlier: Prepared, job: JobFile): Prepared {
  const cleared = Object.fromEntries(Object.keys(earlier.job).map((key) => [key, null]));
  return earlier.adapt({ ...cleared, version: 1, ...job });
}

/** It stays valid until the next call. */
export async function plainOf(project: Project): Promise<Prepared> {
  const [job, { files }] = [jobOf(project), project];
  const plain =
    last && areEqual(last.files, files) ? adapted(last.plain, job) : await prepare(job, files);
  last?.plain.free();
  last = { plain, files };
  const { width, height, depth } = plain;
  if (width * height * depth > MAX_OUTPUT_CELLS) {
    throw new Error(
      `${width} × ${height} is too large for this page. Lower the size, or use the command.`,
    );
  }
  return plain;
}
