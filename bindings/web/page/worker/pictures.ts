// Draws cells for the screen. The library gives a text map one colour a character; here it gets
// the characters too.

import { type Generated, type Grid, type Pixels, prepare } from "../../package/index.js";
import type { Prepared } from "../../package/index.js";
import { type Box, LANDMARKS } from "../layout.js";
import { isPicture } from "../state/names.js";
import type { Project } from "../state/project.js";
import { using } from "./using.js";

const GLYPH = { width: 12, height: 22 };
/** Beyond this the characters could not be read anyway. */
const MAX_GLYPHS = 256 * 256;

export function bitmapOf({ data, width, height }: Pixels): Promise<ImageBitmap> {
  return createImageBitmap(new ImageData(data, width, height));
}

export async function pictureOf(prepared: Prepared, grid: Grid): Promise<ImageBitmap> {
  const pixels = prepared.draw(grid);
  const isText = prepared.kind === "characters";
  const hasGlyphs = isText && grid.depth === 1 && grid.cells.length <= MAX_GLYPHS;
  return hasGlyphs ? withGlyphs(grid, prepared.names(), pixels) : bitmapOf(pixels);
}

/** Only a result knows the objects that stand on its cells. */
export function resultPicture(prepared: Prepared, result: Generated): Promise<ImageBitmap> {
  return prepared.kind === "characters" ? pictureOf(prepared, result) : bitmapOf(result.pixels());
}

/** A picture of an input that the browser cannot draw by itself. */
export async function preview({ project, path }: { project: Project; path: string }) {
  const { tiles, layer = null, level = null } = project.job;
  // The loosest rules take the least time to learn.
  const rules = isPicture(path)
    ? { n: "soft" }
    : { n: 1, likeness: 0, layer, ...(level && { level }) };
  const job = tiles ? { tiles: path } : { samples: path, ...rules };
  return using(await prepare(job, project.files), (prepared) =>
    tiles ? bitmapOf(prepared.sheet()) : pictureOf(prepared, prepared.sample(0)),
  );
}

/** The boxes that a `Layout` takes, or nothing if cells are squares. */
export function landmarksOf(prepared: Prepared, picture: ImageBitmap): Box[] | undefined {
  const [wide, tall] = [picture.width / prepared.width, picture.height / prepared.height];
  const home = prepared.cellBox(0, 0);
  if (prepared.kind !== "tiles" || (home.width === wide && home.height === tall)) return undefined;
  return LANDMARKS.map(({ x, y }) => prepared.cellBox(x, y)).map(({ x, y, width, height }) => {
    return { x: x / wide, y: y / tall, width: width / wide, height: height / tall };
  });
}

/** These values side by side, where a row of cells would overlap or slope. */
export async function stripOf(prepared: Prepared, values: number[]): Promise<ImageBitmap> {
  const { width, height } = prepared.cellBox(0, 0);
  const canvas = new OffscreenCanvas(width * values.length, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  for (const [index, value] of values.entries()) {
    const cell = await bitmapOf(prepared.draw({ width: 1, height: 1, depth: 1, cells: [value] }));
    context.drawImage(cell, index * width, 0, width, height);
  }
  return canvas.transferToImageBitmap();
}

function withGlyphs({ width, height, cells }: Grid, names: string[], colors: Pixels): ImageBitmap {
  const canvas = new OffscreenCanvas(width * GLYPH.width, height * GLYPH.height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "#151823";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.font = "20px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (let index = 0; index < width * height; index++) {
    const light = Array.from(colors.data.subarray(4 * index, 4 * index + 3), (c) => 110 + c * 0.55);
    const [x, y] = [(index % width) + 0.5, Math.floor(index / width) + 0.5];
    context.fillStyle = `rgb(${light.join(" ")})`;
    context.fillText(names[cells[index] ?? 0] ?? "", x * GLYPH.width, y * GLYPH.height);
  }
  return canvas.transferToImageBitmap();
}
