// What a file's name says.

const PICTURES = ["png", "gif", "bmp", "webp", "jpg", "jpeg", "apng", "tga", "aseprite", "ase"];
/** Maps that name their tile sets, and so are useless without them. */
const EDITOR_MAPS = ["tmx", "tmj", "ldtk"];

/** In a download. */
export const JOB_FILE = "job.toml";
/** Starts the name of each file that the page makes for a job. */
export const OWN = "playground-";

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** With its last slash. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function extensionOf(path: string): string {
  return /\.([^./]*)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}

export function stemOf(path: string): string {
  return withoutExtension(baseName(path));
}

/** The same name as another system may spell it. */
export function folded(path: string): string {
  return path.replaceAll("\\", "/").normalize().toLowerCase();
}

export function isPicture(path: string): boolean {
  return PICTURES.includes(extensionOf(path));
}

export function isEditorMap(path: string): boolean {
  return EDITOR_MAPS.includes(extensionOf(path));
}
