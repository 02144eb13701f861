// Pictures as rows of colour names, which are easy to write down and to compare.

import { convertIndexedToRgb, decode, encode } from "fast-png";

export function spell([red, green, blue, alpha = 255]) {
  const hex = Buffer.from([red, green, blue, alpha]).toString("hex");
  return alpha === 0 ? "clear" : `#${alpha === 255 ? hex.slice(0, 6) : hex}`;
}

export function rowsOf(png) {
  const image = decode(png);
  const data = image.palette ? convertIndexedToRgb(image) : image.data;
  const channels = data.length / (image.width * image.height);
  const at = (index) => spell(data.subarray(index * channels, (index + 1) * channels));
  return Array.from({ length: image.height }, (_, y) =>
    Array.from({ length: image.width }, (_, x) => at(y * image.width + x)),
  );
}

export function pngOf(rows) {
  const data = Buffer.from(rows.flat().join("").replaceAll("#", ""), "hex");
  return Buffer.from(encode({ width: rows[0].length, height: rows.length, data, channels: 3 }));
}

export const colorsOf = (rows) => [...new Set(rows.flat())].sort();

/** The cells in which two pictures differ. */
export function changes(before, after) {
  return before.flatMap((row, y) =>
    row.flatMap((color, x) => (after[y][x] === color ? [] : [[x, y]])),
  );
}

export const [BLACK, WHITE] = ["#000000", "#ffffff"];

/** Its rules allow only the two chessboards. */
export const CHESS = pngOf(
  [0, 1, 2, 3].map((y) => [0, 1, 2, 3].map((x) => ((x + y) % 2 ? WHITE : BLACK))),
);
