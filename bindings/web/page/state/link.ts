// A project as the fragment of a link, which no server sees: JSON, gzipped, in base64.

import type { Bytes } from "../../package/index.js";
import { tidy } from "../../package/paths.js";
import { MAX_LINK_LENGTH } from "./limits.js";
import { forPage, type Project } from "./project.js";

const PREFIX = "#1.";
const TOO_LARGE = "This is too large for a link. Download the job instead, and open that here.";
const DAMAGED =
  "This link is damaged, perhaps cut short when it was copied. Ask for the whole link again.";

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

function mapValues<T, U>(record: Readonly<Record<string, T>>, change: (value: T) => U) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

export async function toFragment(project: Project): Promise<string> {
  const bytes = Object.values(project.files).reduce((sum, file) => sum + file.length, 0);
  if (bytes > 32 * MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
  const json = JSON.stringify({ ...project, files: mapValues(project.files, toText) });
  const packed = await through(json, new CompressionStream("gzip")).arrayBuffer();
  const fragment = PREFIX + toText(new Uint8Array(packed));
  if (fragment.length > MAX_LINK_LENGTH) throw new Error(TOO_LARGE);
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Project> {
  try {
    if (!fragment.startsWith(PREFIX) || fragment.length > MAX_LINK_LENGTH) throw new RangeError();
    const packed = toBytes(fragment.slice(PREFIX.length));
    const linked: unknown = await through(packed, new DecompressionStream("gzip")).json();
    if (!isLinked(linked)) throw new TypeError();
    return { ...linked, job: forPage(linked.job), files: mapValues(linked.files, toBytes) };
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}

type Linked = Omit<Project, "files"> & { files: Record<string, string> };
type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);

function isRecord(value: unknown, isKey: (key: string) => boolean, isValue: Test): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.entries(value).every(([key, entry]) => isKey(key) && isValue(entry));
}

function isLinked(value: unknown): value is Linked {
  const { name, files, job, keep, sketch, frozen, endless } = value as Record<string, unknown>;
  const isPath = (path: string) => tidy(path) === path && !path.startsWith("../");
  const isPlace = (key: string) => /^-?\d+,-?\d+(,\d+)?$/.test(key);
  const isSetting: Test = (setting) => typeof setting !== "object" || listOf(isText)(setting);
  const isGrid = listOf(listOf(listOf((cell) => cell === null || isText(cell))));
  return (
    isText(name) &&
    typeof endless === "boolean" &&
    isRecord(files, isPath, isText) &&
    isRecord(job, isText, isSetting) &&
    [keep, sketch].every((marks) => isRecord(marks, isPlace, isText)) &&
    (frozen === null || isGrid(frozen))
  );
}
