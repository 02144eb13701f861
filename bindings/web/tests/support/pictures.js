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

/** A sprite of one frame and one layer, as Aseprite's `ase-file-specs.md` describes it. */
export function asepriteOf(rows) {
  const words = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
  const sized = (...parts) => {
    const body = Buffer.concat(parts);
    return Buffer.concat([Buffer.from(Uint32Array.of(body.length + 4).buffer), body]);
  };
  const size = words(rows[0].length, rows.length);
  const pixels = Buffer.from(rows.flat().join("ff").replaceAll("#", "") + "ff", "hex");
  const header = Buffer.concat([words(0xa5e0, 1), size, words(32, 1)], 124);
  const layer = sized(words(0x2004, 1, 0, 0, 0, 0, 0, 255, 0, 1), Buffer.from("a"));
  const cel = sized(words(0x2005, 0, 0, 0), Buffer.of(255), Buffer.alloc(9), size, pixels);
  return sized(header, sized(words(0xf1fa, 2, 100, 0, 0, 0), layer, cel));
}

export const colorsOf = (rows) => [...new Set(rows.flat())].sort();

/** The cells in which two pictures differ. */
export function changes(before, after) {
  return before.flatMap((row, y) =>
    row.flatMap((color, x) => (after[y][x] === color ? [] : [[x, y]])),
  );
}

export const isNear = ([x, y], [atX, atY], reach) => Math.hypot(x - atX, y - atY) <= reach;

/** A picture in which nearly every pixel has a colour of its own, as in a photo. */
export function photo(width, height, tint = [1, 0.8, 0.6]) {
  let state = 1;
  const grain = () => (state = (state * 48271) % 2147483647) % 48;
  const data = Uint8Array.from({ length: 3 * width * height }, (_, at) => {
    const [x, y] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
    return (
      tint[at % 3] * (110 + 70 * Math.sin(x / 5 + 2 * Math.sin(y / 7)) * Math.cos(y / 6)) + grain()
    );
  });
  return Buffer.from(encode({ width, height, data, channels: 3 }));
}

export const [BLACK, WHITE] = ["#000000", "#ffffff"];

/** Its rules allow only the two chessboards. */
export const CHESS = pngOf(
  [0, 1, 2, 3].map((y) => [0, 1, 2, 3].map((x) => ((x + y) % 2 ? WHITE : BLACK))),
);
