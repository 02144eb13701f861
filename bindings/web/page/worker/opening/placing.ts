// Files arrive without their folders, or from another machine. Puts each where it is looked for.

import { loadJob, saveJob } from "../../../package/index.js";
import { tidy } from "../../../package/paths.js";
import { folded, folderOf, JOB_FILE } from "../../state/names.js";
import { type Files, forPage, type Project } from "../../state/project.js";
import { namesFiles, textOf } from "./choices.js";

const FOLDER = "input/";
/** A path that starts at a root, a drive or `file:`, or that has backslashes. */
const FOREIGN = /^(\/|\\\/|[a-z]:[\\/]|file:)|\\(?!["/u])/i;

/** The one path that ends most like `wanted`. Two that end equally like it are no answer. */
export function bestMatch(wanted: string, pool: Files): string | undefined {
  const parts = (path: string) => folded(path).split("/").filter(Boolean).reverse();
  const goal = parts(wanted);
  const scored = Object.keys(pool).map((path) => {
    const own = parts(path);
    const differs = own.findIndex((part, index) => part !== goal[index]);
    return { path, score: differs < 0 ? own.length : differs };
  });
  const [best, ...others] = scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const differs = (path: string) => indexedDB.cmp(pool[path], pool[best.path]) !== 0;
  const isTied = others.some(({ path, score }) => score === best.score && differs(path));
  return isTied ? undefined : best.path;
}

function relative(from: string, to: string): string {
  const [folders, parts] = [folderOf(from).split("/").slice(0, -1), to.split("/")];
  let shared = 0;
  while (shared < folders.length && folders[shared] === parts[shared]) shared++;
  return "../".repeat(folders.length - shared) + parts.slice(shared).join("/");
}

/** Rewrites the paths in a text that only hold on the machine where it was saved. */
function relinkedText(text: string, path: string, files: Files): string {
  const isXml = text.trimStart().startsWith("<");
  return text.replace(/"([^"\n<>]*\.\w+)"/g, (whole, reference: string) => {
    if (!FOREIGN.test(reference)) return whole;
    const named = isXml ? reference.replaceAll("&amp;", "&") : reference;
    const found = bestMatch(
      named.startsWith("file:") ? named.replaceAll("%20", " ") : named,
      files,
    );
    if (found === undefined) return whole;
    const near = relative(path, found);
    if (!isXml) return JSON.stringify(near);
    return `"${near.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;")}"`;
  });
}

/** Makes such paths point at the project's own files, so that a download holds all that it names. */
export function relinked(project: Project): Project {
  const files = Object.entries(project.files).map(([path, bytes]) => {
    const text = namesFiles(path) ? textOf(project.files, path) : "";
    const changed = text.includes("\ufffd") ? text : relinkedText(text, path, project.files);
    return [path, changed === text ? bytes : new TextEncoder().encode(changed)] as const;
  });
  const job = relinkedText(JSON.stringify(project.job), JOB_FILE, project.files);
  return { ...project, job: JSON.parse(job) as Project["job"], files: Object.fromEntries(files) };
}

/** Adds files. Nothing may lie above the top folder, or a download could not hold it. */
export async function withFiles(project: Project, added: Files): Promise<Project> {
  let { job, files } = { ...project, files: { ...project.files, ...added } };
  while (Object.keys(files).some((path) => path.startsWith("../"))) {
    const lowered = Object.entries(files).map(([path, file]) => [tidy(FOLDER + path), file]);
    files = Object.fromEntries(lowered) as Files;
    const path = FOLDER + JOB_FILE;
    job = forPage(await loadJob(path, { [path]: await saveJob(job, JOB_FILE) }));
  }
  return relinked({ ...project, job, files });
}

/** Where to keep the file that was looked for at `wanted`. `relinked` then points to it. */
export function homeOf(wanted: string): string {
  const isForeign = wanted.startsWith("/") || /\\|(^|\/)[a-z]:\//i.test(wanted);
  return isForeign
    ? wanted
        .split(/[\\/]+/)
        .slice(-2)
        .join("/")
        .replace(/^([a-z]:|\.*)\//i, "")
    : wanted;
}
