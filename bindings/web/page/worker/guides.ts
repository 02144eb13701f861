// Turns marks and sketches into the keys and files of a job.

import { encode } from "fast-png";

import type { Bytes, JobFile, Prepared, Size } from "../../package/index.js";
import type { Area, Extent } from "../state/area.js";
import { OWN } from "../state/names.js";
import { edited, type Files, listOf } from "../state/project.js";
import { keyOf, type Marking, type Marks, type Names, placeOf } from "../state/steps.js";
import { airOf, airyLevels } from "./levels.js";

/** One job that makes a result, and the files that it needs beside the project's. */
export interface Recipe {
  job: JobFile;
  files: Files;
}

type Entries = [key: string, name: string][];

/** The group of the tiles that show nothing. */
export const AIR = `${OWN}air`;

/** Marks outside the output, or in a value that the sample has lost, wait until they apply again. */
function usable(marks: Marks, plain: Prepared): Entries {
  const isKnown = (name: string) => {
    try {
      return plain.values(name).length > 0;
    } catch {
      return false;
    }
  };
  const known = new Set([...new Set(Object.values(marks))].filter(isKnown));
  const isInside = (key: string) => {
    const { x, y } = placeOf(key);
    return "chunk" in plain.job || (x >= 0 && y >= 0 && x < plain.width && y < plain.height);
  };
  return Object.entries(marks).filter(([key, name]) => known.has(name) && isInside(key));
}

export function pinsOf(marks: Entries, levelsAbove: (name: string) => number[] = () => []) {
  return marks.flatMap(([key, name]) => {
    if (!key.endsWith(",top")) return [`${key}=${name}`];
    const place = keyOf(placeOf(key));
    return [`${place}=${name}`, ...levelsAbove(name).map((z) => `${place},${z}=${AIR}`)];
  });
}

/** Adds the marks to a job whose values and size are those of `plain`. */
export function withMarks({ job, files }: Recipe, marking: Marking, plain: Prepared): Recipe {
  const pins = pinsOf(usable(marking.keep, plain), airyLevels(plain));
  const air = pins.some((pin) => pin.endsWith(AIR)) ? airOf(plain).names : [];
  const more = (key: string, values: string[]) =>
    values.length > 0 && { [key]: [...listOf(job[key]), ...values] };
  const group = air.map((name) => `${AIR}=${name}`);
  const pinned = edited(job, { ...more("pin", pins), ...more("group", group) });

  const sketch = "chunk" in job ? [] : usable(marking.sketch, plain);
  if (sketch.length === 0) return { job: pinned, files };
  const [path, bytes] =
    plain.kind === "pixels"
      ? [`${OWN}sketch.png`, sketchPicture(sketch, plain)]
      : [`${OWN}sketch.json`, sketchGrid(sketch, plain)];
  return { job: { ...pinned, sketch: path }, files: { ...files, [path]: bytes } };
}

export function gridFile(cells: Names): Bytes {
  return new TextEncoder().encode(JSON.stringify({ cells }));
}

/** White on black. */
export function maskFile(area: Area, { width, height }: Extent): Bytes {
  const data = new Uint8Array(width * height);
  for (const [y, left, right] of area) data.fill(255, y * width + left, y * width + right);
  return encode({ width, height, data, channels: 1 }) as Bytes;
}

function sketchGrid(marks: Entries, { width, height }: Size): Bytes {
  const names = new Map(marks);
  const row = (y: number) => Array.from({ length: width }, (_, x) => names.get(`${x},${y}`) ?? "?");
  return gridFile([Array.from({ length: height }, (_, y) => row(y))]);
}

function sketchPicture(marks: Entries, { width, height }: Size): Bytes {
  const data = new Uint8Array(4 * width * height);
  for (const [key, name] of marks) {
    const { x, y } = placeOf(key);
    const channels = name.slice(1).match(name.length > 9 ? /..../g : /../g) ?? [];
    const rgba = [...channels, "ff"].slice(0, 4).map((hex) => parseInt(hex.slice(0, 2), 16));
    data.set(rgba, 4 * (y * width + x));
  }
  return encode({ width, height, data }) as Bytes;
}
