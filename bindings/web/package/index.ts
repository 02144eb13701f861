import type { Description, Home } from "./held.js";
import { instance } from "./loading.js";
import { Prepared } from "./prepared.js";
import type { Files, Job, JobFile, JobSchema, Verdict } from "./types.js";

export { WavetileError } from "./error.js";
export type { Edit, Generated } from "./generated.js";
export { load } from "./loading.js";
export type { Chunk, GenerateOptions, Prepared } from "./prepared.js";
export type * from "./types.js";

/** Reads the job's inputs from `files` and builds the model. */
export async function prepare(job: Job, files: Files): Promise<Prepared> {
  const { home, value } = await ask(files, { prepare: withInputs(job) });
  return new Prepared(home, value as Description);
}

/** Judges the picture or map `path`, which is among `files`, by the job's rules and steering. */
export async function check(path: string, job: Job, files: Files): Promise<Verdict> {
  return (await ask(files, { check: { ...withInputs(job), path } })).value as Verdict;
}

/** Reads the job file `path`, which is among `files` and ends in `.toml` or `.json`. */
export async function loadJob(path: string, files: Files): Promise<JobFile> {
  return (await ask(files, { loadJob: { path } })).value as JobFile;
}

/** The text of a job file that will be saved as `path`, for `wavetile run`. */
export async function saveJob(job: JobFile, path: string): Promise<string> {
  return (await ask({}, { saveJob: { job, path } })).value as string;
}

/** The JSON Schema of job files, as `wavetile schema job` prints it. */
export async function jobSchema(): Promise<JobSchema> {
  return (await ask({}, "schema")).value as JobSchema;
}

function withInputs({ input = [], ...job }: Job): object {
  return { job, inputs: [input].flat() };
}

async function ask(files: Files, ask: unknown): Promise<{ home: Home; value: unknown }> {
  const names = Object.keys(files);
  const parts = Object.entries(files).map(([name, file]) => bytesOf(name, file));
  const home = { instance: await instance(), names };
  const { value } = home.instance.ask({ head: { files: { names, ask } }, parts, names });
  return { home, value };
}

function bytesOf(name: string, file: unknown): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (ArrayBuffer.isView(file))
    return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  throw new TypeError(`the file ${name} must be a Uint8Array, an ArrayBuffer or a string`);
}
