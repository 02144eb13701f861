// Draws cells for the screen. The library gives a text map one colour a character; here it gets
// the characters too.

import type { Grid, Pixels, Prepared } from "../../package/index.js";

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
