// Takes files that are picked, dropped or pasted.

import { unzipSync } from "fflate";

import type { Bytes } from "../package/index.js";
import { tidy } from "../package/paths.js";
import { button, input } from "./dom.js";
import { attempt } from "./notice.js";
import type { History } from "./state/history.js";
import { MAX_FILES, MAX_INPUT_BYTES } from "./state/limits.js";
import { baseName, extensionOf } from "./state/names.js";
import { Client } from "./worker/client.js";

type Given = [path: string, file: Blob][];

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

function named(files: FileList | null): Given {
  return [...(files ?? [])].map((file) => [file.name, file]);
}

async function dropped(transfer: DataTransfer): Promise<Given> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return named(transfer.files);
  const given: Given = [];
  for (const entry of entries) await walk(entry, given);
  return given;
}

function unpacked(path: string, archive: Bytes): [string, Bytes][] {
  const allowance = new Allowance();
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    allowance.take(`${name} in ${path}`, originalSize);
    return !name.endsWith("/") && !baseName(name).startsWith(".");
  };
  try {
    return Object.entries(unzipSync(archive, { filter }));
  } catch (cause) {
    // The unpacker's own errors have a code.
    if (!(cause instanceof Error && "code" in cause)) throw cause;
    throw new Error(`${path} is damaged: ${cause.message}. Save or download it again.`, { cause });
  }
}

async function read(given: Given): Promise<Record<string, Bytes>> {
  const allowance = new Allowance();
  for (const [path, file] of given) allowance.take(path, file.size);
  const files = given.map(async ([path, file]): Promise<[string, Bytes][]> => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return extensionOf(path) === "zip" ? unpacked(path, bytes) : [[path, bytes]];
  });
  const all = (await Promise.all(files)).flat();
  return Object.fromEntries(
    all.map(([path, bytes]) => [tidy(path).replace(/^(\.\.\/)+/, ""), bytes]),
  );
}

/** `missing` tells which files the project lacks. Giving one of those adds to the project. */
export function connectImporting(history: History, missing: () => readonly string[]): void {
  const client = new Client();
  const open = async (given: Given) => {
    if (given.length === 0) return;
    const files = await read(given);
    const lacking = new Set(missing().map((path) => baseName(path).toLowerCase()));
    const completes = Object.keys(files).some((path) => lacking.has(baseName(path).toLowerCase()));
    client.cancel();
    history.commit(await client.run("open", { ...(completes && history.project.files), ...files }));
  };

  const picker = input("pick");
  button("open").onclick = () => picker.click();
  picker.onchange = () => {
    const given = named(picker.files);
    picker.value = "";
    attempt(() => open(given));
  };
  const showTarget = (isShown: boolean) => document.body.classList.toggle("dropping", isShown);
  document.ondragover = (event) => {
    if (showTarget(event.dataTransfer?.types.includes("Files") ?? false)) event.preventDefault();
  };
  document.ondragleave = (event) => showTarget(event.relatedTarget !== null);
  document.ondrop = (event) => {
    const { dataTransfer } = event;
    showTarget(false);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    attempt(async () => open(await dropped(dataTransfer)));
  };
  document.addEventListener("paste", ({ clipboardData, target }) => {
    const isTyping = target instanceof Element && target.matches("textarea, .field input");
    if (!clipboardData || isTyping) return;
    const [files, text] = [named(clipboardData.files), clipboardData.getData("text/plain")];
    const isTable = /^[\d\s,;-]+$/.test(text) && /[,;\t]/.test(text);
    const pasted: Given = text ? [[isTable ? "pasted.csv" : "pasted.txt", new Blob([text])]] : [];
    attempt(() => open(files.length > 0 ? files : pasted));
  });
}
