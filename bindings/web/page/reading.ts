// Reads what was picked or dropped, with the folders and archives in it, within the page's limits.

import { unzipSync } from "fflate";

import type { Bytes } from "../package/index.js";
import { tidy } from "../package/paths.js";
import { MAX_FILES, MAX_INPUT_BYTES } from "./state/limits.js";
import { baseName, extensionOf } from "./state/names.js";
import type { Files } from "./state/project.js";

export type Given = [path: string, file: Blob][];

/** Counts files before they are read. */
class Allowance {
  #files = 0;
  #bytes = 0;

  take(path: string, bytes: number): void {
    if ((this.#bytes += bytes) > MAX_INPUT_BYTES) {
      const limit = `${MAX_INPUT_BYTES >> 20} MB`;
      throw new Error(`${path} is too large: the page takes ${limit} in all. Use the command.`);
    }
    if (++this.#files > MAX_FILES) throw new Error(`The page takes at most ${MAX_FILES} files.`);
  }
}

async function walk(entry: FileSystemEntry, given: Given): Promise<void> {
  if (entry.name.startsWith(".") || given.length > MAX_FILES) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...hear) => (entry as FileSystemFileEntry).file(...hear));
    given.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const more = () => new Promise<FileSystemEntry[]>((...hear) => reader.readEntries(...hear));
  for (let batch = await more(); batch.length > 0; batch = await more()) {
    for (const inner of batch) await walk(inner, given);
  }
}

export function named(files: FileList | null): Given {
  return [...(files ?? [])].map((file) => [file.name, file]);
}

export async function dropped(transfer: DataTransfer): Promise<Given> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return named(transfer.files);
  const given: Given = [];
  for (const entry of entries) await walk(entry, given);
  return given;
}

/** Many archives hold UTF-8 names without saying so, and those are read a byte a character. */
function respelled(name: string): string {
  const bytes = Uint8Array.from(name, (character) => character.charCodeAt(0));
  const text = new TextDecoder().decode(bytes);
  return /[\u0100-\uffff]/.test(name) || text.includes("\ufffd") ? name : text;
}

function unpacked(path: string, archive: Bytes): [string, Bytes][] {
  const allowance = new Allowance();
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    allowance.take(`${name} in ${path}`, originalSize);
    return baseName(name) !== "" && !baseName(name).startsWith(".");
  };
  try {
    const entries = Object.entries(unzipSync(archive, { filter }));
    // Some Windows programs separate folders with backslashes.
    return entries.map(([name, bytes]) => [respelled(name).replaceAll("\\", "/"), bytes]);
  } catch (cause) {
    // The unpacker's own errors have a code.
    if (!(cause instanceof Error && "code" in cause)) throw cause;
    throw new Error(`${path} is damaged: ${cause.message}. Save or download it again.`, { cause });
  }
}

export async function read(given: Given): Promise<Files> {
  const allowance = new Allowance();
  for (const [path, file] of given) allowance.take(path, file.size);
  const files = given.map(async ([path, file]): Promise<[string, Bytes][]> => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return extensionOf(path) === "zip" ? unpacked(path, bytes) : [[path, bytes]];
  });
  const all = (await Promise.all(files)).flat();
  return Object.fromEntries(
    all.map(([path, bytes]) => [tidy(path).replace(/^(\.\.\/|\/)+/, ""), bytes]),
  );
}
