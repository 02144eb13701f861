// Everything that decides the result, as plain data that is never changed in place.

import type { Bytes, JobFile } from "../../package/index.js";
import { narrowed } from "./keys.js";
import { type Marking, markingAfter, NO_MARKS, type Step } from "./steps.js";

export type Files = Readonly<Record<string, Bytes>>;

/** Its own marks steer the whole output. Each step then changes a part of that. */
export interface Project extends Marking {
  readonly name: string;
  readonly files: Files;
  readonly job: JobFile;
  readonly steps: readonly Step[];
  readonly endless: boolean;
  /** The size and wrapping that were set before the job's `regrow`, and come back when that goes. */
  readonly parked: JobFile;
}

export type JobEdits = Readonly<Record<string, JobFile[string] | null>>;

export function newProject(name: string, files: Files, job: JobFile): Project {
  return { name, files, job: forPage(job), ...NO_MARKS, steps: [], endless: false, parked: {} };
}

/** The page sees to writing and timing itself. */
export function forPage(job: JobFile): JobFile {
  return edited(narrowed(job, "cells"), { version: null });
}

export function edited(job: JobFile, edits: JobEdits): JobFile {
  const entries = Object.entries({ ...job, ...edits });
  return Object.fromEntries(entries.filter(([, value]) => value !== null)) as JobFile;
}

/** The values of a key that can repeat. */
export function listOf(value: JobFile[string] | undefined): string[] {
  return [value ?? []].flat().map(String);
}

const markings = new WeakMap<Project, Marking>();

/** The marks that stand after all steps. */
export function markingOf(project: Project): Marking {
  const marking = markings.get(project) ?? project.steps.reduce<Marking>(markingAfter, project);
  markings.set(project, marking);
  return marking;
}

/** A job that regrows its sample starts from a finished picture, which marks would contradict. */
export function takesMarks({ job, endless }: Project): boolean {
  return endless || job.regrow === undefined;
}

/** A change that calls for a whole new result. The marks stay. */
export function revised(project: Project, changes: Partial<Project>): Project {
  const { keep, sketch } = markingOf(project);
  return { ...project, keep, sketch, steps: [], ...changes };
}

export function withEdits(project: Project, edits: JobEdits): Project {
  return revised(project, { job: forPage(edited(project.job, edits)) });
}

/** Until the user holds on to some of the picture, a mark steers the whole of it. */
export function withStep(project: Project, step: Step): Project {
  const holdsPicture = step.tool === "regrow" || (step.tool === "keep" && step.isMet);
  return holdsPicture || project.steps.length > 0
    ? { ...project, steps: [...project.steps, step] }
    : { ...project, ...markingAfter(project, step) };
}

/** Regrows this region of the sample, or with none grows a new output again. */
export function withRegion(project: Project, regrow: string | null): Project {
  const isShape = ([key]: [string, unknown]) => key === "size" || key === "periodic";
  const own = Object.fromEntries(Object.entries(project.job).filter(isShape));
  const shape = project.job.regrow === undefined ? own : project.parked;
  const job = edited(project.job, { size: null, periodic: null, regrow });
  if (regrow === null) return revised(project, { job: { ...job, ...shape }, parked: {} });
  // What stands on the ground cannot wrap from top to bottom.
  const periodic = regrow === "edges" ? (shape.periodic ?? (job.ground ? "x" : "xy")) : null;
  return revised(project, { job: edited(job, { periodic }), parked: shape });
}

/** The path of the tile set, or of each sample. */
export function inputsOf({ job }: Pick<Project, "job">): string[] {
  return listOf(job.tiles ?? job.samples);
}

export function inputOf(project: Pick<Project, "job">): string {
  return inputsOf(project)[0] ?? "";
}

/** The other maps of a material. As in the library, `input` ends with the first file's extension. */
export function mapsOf({ job }: Pick<Project, "job">): { input: string; output: string }[] {
  return listOf(job.with).map((pair) => {
    const [, input = pair, output = ""] = /^(.*?\.\w+)=(.*)$/.exec(pair) ?? [];
    return { input, output };
  });
}

/** Puts a file in place of the input `old`. */
export function withInput(project: Project, old: string, path: string, bytes: Bytes): Project {
  const inputs = inputsOf(project).map((input) => (input === old ? path : input));
  const job = edited(project.job, project.job.tiles ? { tiles: path } : { samples: inputs });
  const others = Object.entries(project.files).filter(([name]) => name !== old);
  return revised(project, { job, files: Object.fromEntries([...others, [path, bytes]]) });
}
