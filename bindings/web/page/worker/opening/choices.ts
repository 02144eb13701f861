// Finds the pieces of work among files. If there are several, the user is asked.

import { loadJob, prepare, WavetileError } from "../../../package/index.js";
import { materialsAmong } from "../../state/material.js";
import { baseName, extensionOf, folded, isPicture, JOB_FILE, stemOf } from "../../state/names.js";
import type { Files } from "../../state/project.js";

type Kind = "job" | "map" | "tile set" | "text" | "picture";

export interface Choice {
  label: string;
  name: string;
  kind: Kind;
  inputs: string[];
  /** The other maps of a material. */
  maps?: string[];
}

const KINDS: Readonly<Record<string, Kind>> = {
  ...{ tmx: "map", tmj: "map", ldtk: "map", tsx: "tile set", tsj: "tile set" },
  ...{ txt: "text", text: "text", csv: "text", tsv: "text", vox: "text" },
};
const NAMES_FILES = ["tmx", "tmj", "tsx", "tsj", "tx", "tj", "ldtk", "json", "toml", "xml"];
const PAPERWORK = /^(read.?me|licen[cs]e|copying|credits|authors|change(s|log)|notes|todo)\b/i;
/** So many pictures are taken as the samples of one job without a question. */
const FEW_PICTURES = 4;

export function textOf(files: Files, path: string): string {
  return new TextDecoder().decode(files[path]);
}

export function namesFiles(path: string): boolean {
  return NAMES_FILES.includes(extensionOf(path));
}

/** Returns a test for whether any of the `readers` names a file. */
export function mentions(files: Files, readers: string[]): (path: string) => boolean {
  const texts = readers.filter(namesFiles).map((path) => [path, folded(textOf(files, path))]);
  return (path) => {
    const name = folded(baseName(path));
    const isIn = (text = "") => ['"', "'", "/"].some((before) => text.includes(before + name));
    return texts.some(([reader, text]) => reader !== path && isIn(text));
  };
}

/** Several kinds of file are JSON, TOML or XML, so there the keys decide, even with a mistake. */
function kindOf(files: Files, path: string): Kind | undefined {
  const extension = extensionOf(path);
  if (isPicture(path)) return "picture";
  if (!["json", "toml", "xml"].includes(extension)) return KINDS[extension];
  const text = textOf(files, path);
  if (extension === "xml") return /<(set|tileset)\b/.test(text) ? "tile set" : undefined;
  if (/"(layers|cells)"\s*:\s*\[/.test(text)) return "map";
  if (/\b(sockets|tilewidth)\b|\[\[tiles\]\]|\btiles"?\s*[=:]\s*\[/.test(text)) return "tile set";
  const isJob = /"(samples?|tiles)"\s*:|^\s*(samples?|tiles|size|seed)\s*=/m.test(text);
  return isJob ? "job" : undefined;
}

function alone(path: string, kind: Kind): Choice {
  return { label: path, name: stemOf(path), kind, inputs: [path] };
}

/** Each by itself, and before that all as the samples of one job, if they are of one format. */
function samples(paths: string[], kind: Kind): Choice[] {
  const each = paths.map((path) => alone(path, kind));
  const isOneFormat = kind === "picture" || new Set(paths.map(extensionOf)).size === 1;
  const [first] = each;
  if (!first || each.length === 1 || !isOneFormat) return each;
  const all = {
    ...first,
    label: `All ${paths.length} ${kind === "picture" ? "pictures" : "maps"} together`,
    inputs: paths,
  };
  return [all, ...each];
}

function pictureChoices(paths: string[]): Choice[] {
  const materials = materialsAmong(paths).map(({ name, colour, maps }): Choice => {
    const label = `The material ${name}, of ${maps.length + 1} maps`;
    return { label, name, kind: "picture", inputs: [colour], maps };
  });
  const used = new Set(materials.flatMap(({ inputs, maps = [] }) => [...inputs, ...maps]));
  const rest = paths.filter((path) => !used.has(path));
  const isPlain = materials.length === 0 && rest.length <= FEW_PICTURES;
  return [...materials, ...samples(rest, "picture").slice(0, isPlain ? 1 : undefined)];
}

/** A text that cannot be learned from is prose, if anything else was given. */
async function isMap(files: Files, path: string): Promise<boolean> {
  try {
    (await prepare({ samples: path, n: 1, likeness: 0 }, { [path]: files[path] ?? "" })).free();
    return !PAPERWORK.test(baseName(path));
  } catch (error) {
    if (error instanceof WavetileError) return false;
    throw error;
  }
}

export async function choicesAmong(files: Files): Promise<Choice[]> {
  const all = Object.keys(files).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const kinds = new Map(all.map((path) => [path, kindOf(files, path)]));
  const every = (kind: Kind) => all.filter((path) => kinds.get(path) === kind);

  // A download may also hold the job file that its work began with.
  const jobs = kinds.get(JOB_FILE) === "job" ? [JOB_FILE] : every("job");
  const isSound = (path: string) =>
    loadJob(path, { [path]: files[path] ?? "" }).then(Boolean, () => false);
  const isNamed = mentions(files, [...every("map"), ...every("tile set")]);
  const sets = every("tile set").flatMap((path) => (isNamed(path) ? [] : alone(path, "tile set")));
  const edited = [...samples(every("map"), "map"), ...sets];
  // Beside a map, a file that is no sound job is more likely the game's own.
  const areSound = await Promise.all(jobs.map(isSound));
  const meant = jobs.filter(
    (path, index) => areSound[index] || every("map").every(mentions(files, [path])),
  );
  if (meant.length > 0) return meant.map((path) => alone(path, "job"));
  if (edited.length > 0) return edited;

  const texts = [];
  for (const path of every("text")) if (await isMap(files, path)) texts.push(path);
  const plain = [...pictureChoices(every("picture")), ...samples(texts, "text")];
  // The library then says what is wrong with the file.
  const [first] = [...every("map"), ...every("text"), ...all];
  if (plain.length > 0 || first === undefined) return plain;
  const isData = ["json", "toml"].includes(extensionOf(first));
  return [alone(first, kinds.get(first) ?? (isData ? "job" : "text"))];
}
