// Prepares projects, and learns again only when it must.

import { type JobFile, prepare, type Prepared } from "../../package/index.js";
import { narrowed } from "../state/keys.js";
import { MAX_OUTPUT_CELLS } from "../state/limits.js";
import type { Project } from "../state/project.js";
import { guidesOf } from "./guides.js";

export interface Ready {
  /** Without what was painted on the output. */
  plain: Prepared;
  steered: Prepared;
  files: Project["files"];
}

let last: { ready: Ready; files: Project["files"]; signature: string } | undefined;

function areEqual(a: Project["files"], b: Project["files"]): boolean {
  // It compares bytes far faster than a loop would.
  return indexedDB.cmp(Object.entries(a), Object.entries(b)) === 0;
}

function without(keys: readonly string[]): Record<string, null> {
  return Object.fromEntries(keys.map((key) => [key, null]));
}

function jobOf({ job, endless }: Project): JobFile {
  return endless ? { ...narrowed(job, "chunks"), chunk: "0,0" } : job;
}

export async function ready(project: Project): Promise<Ready> {
  const signature = JSON.stringify({ ...project, files: null });
  const same = last && areEqual(last.files, project.files) ? last : undefined;
  if (same?.signature === signature) return same.ready;

  const job = jobOf(project);
  const earlier = same?.ready.plain;
  const plain = earlier
    ? earlier.adapt({ ...without(Object.keys(earlier.job)), version: 1, ...job })
    : await prepare(job, project.files);
  try {
    const next = await steer(project, plain);
    last?.ready.plain.free();
    last?.ready.steered.free();
    last = { ready: next, files: project.files, signature };
    return next;
  } catch (error) {
    plain.free();
    throw error;
  }
}

async function steer(project: Project, plain: Prepared): Promise<Ready> {
  const { width, height, depth } = plain;
  if (width * height * depth > MAX_OUTPUT_CELLS) {
    throw new Error(
      `${width}x${height} is too large for this page; lower the size, or use the command`,
    );
  }
  const guides = guidesOf(project, plain);
  const files = { ...project.files, ...guides.files };
  const steered =
    Object.keys(guides.files).length > 0
      ? await prepare({ ...plain.job, ...guides.edits }, files)
      : plain.adapt(guides.edits);
  return { plain, steered, files };
}
