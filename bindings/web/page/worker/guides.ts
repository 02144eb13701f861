// Turns what was painted on the output into the keys and files of a job.

import { encode } from "fast-png";

import type { Bytes, Prepared, Size } from "../../package/index.js";
import { type Frozen, type JobEdits, type Marks, placeOf, type Project } from "../state/project.js";

export interface Guides {
  edits: JobEdits;
  files: Record<string, Bytes>;
}

/** Empty cells of a map, which a template cannot tell from free ones. */
const EMPTY = /^(0(\+0)*|-1)$/;

/** Marks outside the output, or in a value that the sample has lost, wait until they apply again. */
export function guidesOf(project: Project, plain: Prepared): Guides {
  const known = new Set(plain.names());
  const isInside = (key: string) => {
    const { x, y } = placeOf(key);
    return project.endless || (x >= 0 && y >= 0 && x < plain.width && y < plain.height);
  };
  const usable = (marks: Marks) =>
    Object.entries(marks).filter(([key, name]) => known.has(name) && isInside(key));
  const isPicture = plain.kind === "pixels";

  const pins = usable(project.keep).map(([key, name]) => `${key}=${name}`);
  const edits: Record<string, JobEdits[string]> = {};
  const files: Guides["files"] = {};
  const sketch = project.endless ? [] : usable(project.sketch);
  if (sketch.length > 0) {
    const path = isPicture ? "playground-sketch.png" : "playground-sketch.json";
    files[path] = isPicture ? sketchPicture(sketch, plain) : sketchGrid(sketch, plain);
    edits.sketch = path;
  }
  const frozen = project.endless ? null : project.frozen;
  if (frozen) {
    const path = "playground-template.json";
    const marker = isPicture ? unusedColor(known) : "?";
    files[path] = gridFile(frozen, marker);
    Object.assign(edits, { template: path, "template-at": null, free: isPicture ? marker : null });
  }
  const all = pins.concat(frozen && !project.job.tiles ? emptyCells(frozen) : []);
  if (all.length > 0) edits.pin = [project.job.pin ?? []].flat().map(String).concat(all);
  return { edits, files };
}

function gridFile(grid: Frozen, marker: string): Bytes {
  const cells = grid.map((level) => level.map((row) => row.map((name) => name ?? marker)));
  return new TextEncoder().encode(JSON.stringify({ cells }));
}

function emptyCells([level = []]: Frozen): string[] {
  return level.flatMap((row, y) =>
    row.flatMap((name, x) => (name !== null && EMPTY.test(name) ? [`${x},${y}=${name}`] : [])),
  );
}

/** Transparent would mark free cells too, but it may be one of the sample's colours. */
function unusedColor(known: ReadonlySet<string>): string {
  for (let rgb = 0xff00ff; ; rgb++) {
    const color = `#${rgb.toString(16)}01`;
    if (!known.has(color)) return color;
  }
}

function sketchGrid(marks: [string, string][], { width, height }: Size): Bytes {
  const names = new Map(marks);
  const row = (y: number) =>
    Array.from({ length: width }, (_, x) => names.get(`${x},${y}`) ?? null);
  return gridFile([Array.from({ length: height }, (_, y) => row(y))], "?");
}

function sketchPicture(marks: [string, string][], { width, height }: Size): Bytes {
  const data = new Uint8Array(4 * width * height);
  for (const [key, name] of marks) {
    const { x, y } = placeOf(key);
    const channels = name.slice(1).match(name.length > 9 ? /..../g : /../g) ?? [];
    const rgba = [...channels, "ff"].slice(0, 4).map((hex) => parseInt(hex.slice(0, 2), 16));
    data.set(rgba, 4 * (y * width + x));
  }
  return encode({ width, height, data }) as Bytes;
}
