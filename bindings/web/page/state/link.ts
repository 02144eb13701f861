// A project as text: JSON, gzipped, in base64. It is the fragment of a link, which no server sees,
// and without its files a comment in a downloaded job.

import type { Bytes, JobFile } from "../../package/index.js";
import { tidy } from "../../package/paths.js";
import { type FirstProject, upgraded } from "./first-format.js";
import { MAX_LINK_LENGTH } from "./limits.js";
import { forPage, type Project } from "./project.js";

const TOO_LARGE = "This is too large for a link. Download the job instead, and open that here.";
const DAMAGED =
  "This link is damaged, perhaps cut short when it was copied. Ask for the whole link again.";
const STAMP_NOTE = "# The playground reads its marks and regrown parts from the next line.";

function toText(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function toBytes(text: string): Bytes {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

function through(content: BlobPart, stream: CompressionStream | DecompressionStream): Response {
  return new Response(new Blob([content]).stream().pipeThrough(stream));
}

async function pack(value: unknown): Promise<string> {
  const packed = through(JSON.stringify(value), new CompressionStream("gzip"));
  return toText(new Uint8Array(await packed.arrayBuffer()));
}

async function unpack(text: string): Promise<unknown> {
  return through(toBytes(text), new DecompressionStream("gzip")).json();
}

function mapValues<T, U>(record: Readonly<Record<string, T>>, change: (value: T) => U) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

export async function toFragment(project: Project): Promise<string> {
  const bytes = Object.values(project.files).reduce((sum, file) => sum + file.length, 0);
  if (bytes > 32 * MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
  const fragment = `#2.${await pack({ ...project, files: mapValues(project.files, toText) })}`;
  if (fragment.length > MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Project> {
  try {
    const [, format, text] = /^#([12])\.(.*)$/.exec(fragment) ?? [];
    if (text === undefined || fragment.length > MAX_LINK_LENGTH) throw new RangeError();
    const value = await unpack(text);
    if (!(format === "1" ? isFirstProject : isProject)(value)) throw new TypeError();
    const linked = value as { files: Record<string, string>; job: JobFile };
    const project = {
      ...linked,
      job: forPage(linked.job),
      files: mapValues(linked.files, toBytes),
    };
    return format === "1" ? upgraded(project as FirstProject) : (project as Project);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}

export interface Stamp {
  /** Its files are only named. */
  project: Omit<Project, "files"> & { files: Record<string, string> };
  /** The job that it was downloaded as, by which later edits of the file show. */
  job: JobFile;
}

export async function toStamp(project: Project, job: JobFile): Promise<string> {
  const stamp: Stamp = { project: { ...project, files: mapValues(project.files, () => "") }, job };
  return `\n${STAMP_NOTE}\n# playground 2.${await pack(stamp)}\n`;
}

/** Nothing if the job file has no sound stamp. The job itself is whole without one. */
export async function fromStamp(jobFile: string): Promise<Stamp | undefined> {
  const [, text] = /^# playground 2\.(\S+)/m.exec(jobFile) ?? [];
  const stamp = text === undefined ? undefined : await unpack(text).catch(() => undefined);
  return shape({ project: isProject, job: isJob })(stamp) ? (stamp as Stamp) : undefined;
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isFlag: Test = (value) => typeof value === "boolean";
const is = (wanted: unknown) => (value: unknown) => value === wanted;
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);

function either(...tests: Test[]): Test {
  return (value) => tests.some((test) => test(value));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function recordOf(isKey: (key: string) => boolean, isValue: Test): Test {
  return (value) =>
    isObject(value) && Object.entries(value).every(([key, entry]) => isKey(key) && isValue(entry));
}

function shape(fields: Record<string, Test>): Test {
  return (value) =>
    isObject(value) && Object.entries(fields).every(([key, test]) => test(value[key]));
}

const isJob = recordOf(isText, (value) => typeof value !== "object" || listOf(isText)(value));
const isMarks = recordOf((key) => /^-?\d+,-?\d+(,\d+|,top)?$/.test(key), isText);
const isArea = listOf((run) => listOf(Number.isSafeInteger)(run) && (run as number[]).length === 3);
const gridOf = (isCell: Test) => listOf(listOf(listOf(isCell)));

const isStep = either(
  shape({ tool: is("keep"), marks: isMarks, isMet: isFlag }),
  shape({ tool: is("sketch"), marks: isMarks }),
  shape({ tool: is("unmark"), area: isArea }),
  shape({
    tool: is("regrow"),
    area: isArea,
    turn: Number.isSafeInteger,
    over: either(is(undefined), gridOf(isText)),
  }),
);

const COMMON = {
  name: isText,
  endless: isFlag,
  files: recordOf((path) => tidy(path) === path && !path.startsWith("../"), isText),
  job: isJob,
  keep: isMarks,
  sketch: isMarks,
};
const isProject = shape({ ...COMMON, steps: listOf(isStep), parked: isJob });
const isFirstProject = shape({
  ...COMMON,
  frozen: either(is(null), gridOf(either(is(null), isText))),
});
