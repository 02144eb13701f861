// The values that can be painted on the output.

import type { Prepared } from "../../package/index.js";
import { MAX_SWATCHES, SHADE_BITS } from "../state/limits.js";
import { airOf } from "./levels.js";
import { pictureOf, stripOf } from "./pictures.js";

export interface Swatches {
  names: string[];
  /** Their pictures in a row. */
  strip: ImageBitmap;
}

/** A photo has too many colours to list. So many are looked at, to find so many typical ones. */
const [PROBED_COLORS, TYPICAL_COLORS] = [4096, 20];

/** One value for each of the commonest shades, from dark to light. */
function typicalColors(plain: Prepared): number[] {
  const length = Math.min(PROBED_COLORS, plain.valueCount);
  const cells = Array.from({ length }, (_, at) => Math.floor((at * plain.valueCount) / length));
  const { data } = plain.draw({ width: length, height: 1, depth: 1, cells });
  const shades = new Map<number, { at: number; count: number }>();
  for (const [at, color] of new Uint32Array(data.buffer).entries()) {
    const shade = shades.get(color & SHADE_BITS) ?? { at, count: 0 };
    shades.set(color & SHADE_BITS, { ...shade, count: shade.count + 1 });
  }
  const light = (at: number) => data.subarray(4 * at, 4 * at + 3).reduce((sum, it) => sum + it);
  const commonest = [...shades.values()].sort((a, b) => b.count - a.count).slice(0, TYPICAL_COLORS);
  return commonest.sort((a, b) => light(a.at) - light(b.at)).map(({ at }) => cells[at] ?? 0);
}

function paintable(plain: Prepared): number[] {
  if (plain.kind === "pixels" && plain.valueCount > MAX_SWATCHES) return typicalColors(plain);
  const air = new Set(airOf(plain).values);
  const values = Array.from(
    { length: Math.min(plain.valueCount, 2 * MAX_SWATCHES) },
    (_, at) => at,
  );
  const names = plain.names(values);
  const isShown = (value: number) =>
    names[value] !== "" && !air.has(value) && names.indexOf(names[value] ?? "") === value;
  return values.filter(isShown).slice(0, MAX_SWATCHES);
}

export async function swatchesOf(plain: Prepared, areSquares: boolean): Promise<Swatches> {
  const cells = paintable(plain);
  const strip = areSquares
    ? await pictureOf(plain, { width: cells.length, height: 1, depth: 1, cells })
    : await stripOf(plain, cells);
  return { names: plain.names(cells), strip };
}
