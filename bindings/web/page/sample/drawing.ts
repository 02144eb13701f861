import { encode } from "fast-png";

import type { Bytes } from "../../package/index.js";
import { contextOf, make } from "../dom.js";
import type { Point } from "../state/area.js";

/** `0xRRGGBBAA`. */
export type Color = number;
export const CLEAR: Color = 0;

export function spellColor(color: Color): string {
  const digits = color.toString(16).padStart(8, "0");
  return `#${digits.endsWith("ff") ? digits.slice(0, 6) : digits}`;
}

export function parseColor(text: string): Color {
  return parseInt(text.slice(1).padEnd(8, "f"), 16);
}

/** The pixels of a sample that is being edited. */
export class Drawing {
  readonly #view: DataView;

  constructor(readonly image: ImageData) {
    this.#view = new DataView(image.data.buffer);
  }

  static of(picture: ImageBitmap): Drawing {
    const { width, height } = picture;
    const context = contextOf(make("canvas", { width, height }));
    context.drawImage(picture, 0, 0);
    return new Drawing(context.getImageData(0, 0, width, height));
  }

  static from(width: number, height: number, colorAt: (at: Point) => Color): Drawing {
    const drawing = new Drawing(new ImageData(width, height));
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) drawing.set({ x, y }, colorAt({ x, y }));
    }
    return drawing;
  }

  get(at: Point): Color | undefined {
    const { width, height } = this.image;
    const isInside = at.x >= 0 && at.y >= 0 && at.x < width && at.y < height;
    return isInside ? this.#view.getUint32(4 * (at.y * width + at.x)) : undefined;
  }

  /** Returns whether that changed anything. */
  set(at: Point, color: Color): boolean {
    if ((this.get(at) ?? color) === color) return false;
    this.#view.setUint32(4 * (at.y * this.image.width + at.x), color);
    return true;
  }

  /** Recolours the patch around `start`. Returns whether that changed anything. */
  fill(start: Point, color: Color): boolean {
    const old = this.get(start) ?? color;
    const open = old === color ? [] : [start];
    for (let at = open.pop(); at; at = open.pop()) {
      if (this.get(at) !== old) continue;
      this.set(at, color);
      const { x, y } = at;
      open.push({ x: x - 1, y }, { x: x + 1, y }, { x, y: y - 1 }, { x, y: y + 1 });
    }
    return old !== color;
  }

  /** Cropped, or extended with the commonest colour. */
  resized(width: number, height: number): Drawing {
    const [background = CLEAR] = this.colors();
    return Drawing.from(width, height, (at) => this.get(at) ?? background);
  }

  copy(): Drawing {
    return new Drawing(new ImageData(this.image.data.slice(), this.image.width));
  }

  /** The commonest first. */
  colors(): Color[] {
    const counts = new Map<Color, number>();
    for (let offset = 0; offset < this.#view.byteLength; offset += 4) {
      const color = this.#view.getUint32(offset);
      counts.set(color, (counts.get(color) ?? 0) + 1);
    }
    return [...counts].sort(([, a], [, b]) => b - a).map(([color]) => color);
  }

  toCanvas(): HTMLCanvasElement {
    const canvas = make("canvas", { width: this.image.width, height: this.image.height });
    contextOf(canvas).putImageData(this.image, 0, 0);
    return canvas;
  }

  toPng(): Bytes {
    const { width, height, data } = this.image;
    return encode({ width, height, data }) as Bytes;
  }
}
