// What a file's name says.

export const PICTURES = ["png", "gif", "bmp", "webp", "jpg", "jpeg", "apng"];

/** In a download. */
export const JOB_FILE = "job.toml";

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

export function extensionOf(path: string): string {
  return /\.([^./]*)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}

export function isPicture(path: string): boolean {
  return PICTURES.includes(extensionOf(path));
}
