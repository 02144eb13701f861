// Everything that decides the result, as plain data that is never changed in place.

import type { Bytes, JobFile } from "../../package/index.js";
import { narrowed } from "./keys.js";

/** A value's name for each marked cell, by `X,Y` or `X,Y,Z`. */
export type Marks = Readonly<Record<string, string>>;

/** Names by level, row and column, with `null` where the result is to be made anew. */
export type Frozen = readonly (readonly (readonly (string | null)[])[])[];

export interface Project {
  readonly name: string;
  readonly files: Readonly<Record<string, Bytes>>;
  readonly job: JobFile;
  readonly keep: Marks;
  readonly sketch: Marks;
  /** What the redo brush left alone. */
  readonly frozen: Frozen | null;
  readonly endless: boolean;
}

export type JobEdits = Readonly<Record<string, JobFile[string] | null>>;

export function newProject(name: string, files: Project["files"], job: JobFile): Project {
  return { name, files, job: forPage(job), keep: {}, sketch: {}, frozen: null, endless: false };
}

/** The page sees to writing and timing itself. */
export function forPage(job: JobFile): JobFile {
  return edited(narrowed(job, "cells"), { version: null });
}

export function edited(job: JobFile, edits: JobEdits): JobFile {
  const entries = Object.entries({ ...job, ...edits });
  return Object.fromEntries(entries.filter(([, value]) => value !== null)) as JobFile;
}

/** A change that calls for a whole new result. */
export function revised(project: Project, changes: Partial<Project>): Project {
  return { ...project, frozen: null, ...changes };
}

export function withEdits(project: Project, edits: JobEdits): Project {
  return revised(project, { job: edited(project.job, edits) });
}

/** The path of the tile set or the first sample. */
export function inputOf({ job }: Pick<Project, "job">): string {
  return String([job.tiles ?? job.samples ?? ""].flat()[0] ?? "");
}

export function withInput(project: Project, path: string, bytes: Bytes): Project {
  const old = inputOf(project);
  const others = Object.entries(project.files).filter(([name]) => name !== old);
  const samples = [project.job.samples ?? []].flat().map(String);
  const job: JobEdits = project.job.tiles
    ? { tiles: path }
    : { samples: [path, ...samples.slice(1)] };
  const files = Object.fromEntries([...others, [path, bytes]]);
  return revised(withEdits(project, job), { files });
}

export function placeOf(key: string): { x: number; y: number } {
  const [x = 0, y = 0] = key.split(",").map(Number);
  return { x, y };
}

export function keyOf({ x, y }: { x: number; y: number }): string {
  return `${x},${y}`;
}
