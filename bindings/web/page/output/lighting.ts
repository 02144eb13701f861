// Shows a material under a far lamp, which lights every tile alike, so that any seam would show.

import { contextOf, make } from "../dom.js";
import { isGreenDown, type Role, roleOf } from "../state/material.js";
import type { Solution } from "../worker/solution.js";

/** The lamp stands low, where it brings out the relief. */
const ELEVATION = Math.PI / 5;
/** The share of the light that comes from all sides. */
const AMBIENT = 0.3;
/** A height map's whole range counts as this many pixels. */
const RELIEF = 14;
/** The highlight of a polished surface: how bright it is, out of 255, and how tight. */
const [SHINE, SHINE_POWER] = [150, 32];
/** For a material that has no map of it. */
const USUAL_ROUGHNESS = 190;

function pixelsOf(picture: ImageBitmap, { width, height }: ImageBitmap): Uint8ClampedArray {
  const context = contextOf(make("canvas", { width, height }));
  context.drawImage(picture, 0, 0, width, height);
  return context.getImageData(0, 0, width, height).data;
}

/** The slopes of a height map, in the encoding of a normal map whose green points up. */
function normalsOf(heights: Uint8ClampedArray, width: number, height: number): Uint8ClampedArray {
  const normals = new Uint8ClampedArray(heights.length);
  const at = (x: number, y: number) =>
    ((heights[4 * (((y + height) % height) * width + ((x + width) % width))] ?? 0) * RELIEF) / 255;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [right, up] = [(at(x - 1, y) - at(x + 1, y)) / 2, (at(x, y + 1) - at(x, y - 1)) / 2];
      const [gain, index] = [127.5 / Math.sqrt(right * right + up * up + 1), 4 * (y * width + x)];
      normals[index] = 127.5 + right * gain;
      normals[index + 1] = 127.5 + up * gain;
      normals[index + 2] = 127.5 + gain;
    }
  }
  return normals;
}

export class Lighting {
  readonly #canvas: HTMLCanvasElement;
  readonly #colors: Uint8ClampedArray;
  readonly #normals: Uint8ClampedArray;
  readonly #roughness: Uint8ClampedArray | undefined;
  readonly #occlusion: Uint8ClampedArray | undefined;
  readonly #greenSign: number;
  #degrees: number | undefined;

  /** Only a map of normals or heights says how a surface takes light. */
  static suits({ maps }: Solution): boolean {
    return maps.some(({ input }) => ["Normal", "Height"].includes(roleOf(input) ?? ""));
  }

  constructor({ picture, maps }: Solution) {
    const { width, height } = picture;
    const mapOf = (role: Role) => maps.find(({ input }) => roleOf(input) === role);
    const read = (role: Role) => {
      const map = mapOf(role);
      return map && pixelsOf(map.picture, picture);
    };
    this.#canvas = make("canvas", { width, height });
    this.#colors = pixelsOf(picture, picture);
    this.#normals = read("Normal") ?? normalsOf(read("Height") ?? this.#colors, width, height);
    [this.#roughness, this.#occlusion] = [read("Roughness"), read("Occlusion")];
    this.#greenSign = isGreenDown(mapOf("Normal")?.input ?? "") ? -1 : 1;
  }

  /** The lamp goes clockwise from the top. */
  litFrom(degrees: number): HTMLCanvasElement {
    if (degrees !== this.#degrees) contextOf(this.#canvas).putImageData(this.#shade(degrees), 0, 0);
    this.#degrees = degrees;
    return this.#canvas;
  }

  #shade(degrees: number): ImageData {
    const [colors, normals] = [this.#colors, this.#normals];
    const [roughness, occlusion] = [this.#roughness, this.#occlusion];
    const [turn, flat, z] = [(degrees * Math.PI) / 180, Math.cos(ELEVATION), Math.sin(ELEVATION)];
    const [x, y] = [Math.sin(turn) * flat, Math.cos(turn) * flat * this.#greenSign];
    const halfwayLength = Math.hypot(x, y, z + 1);
    const lit = new Uint8ClampedArray(colors.length);
    for (let at = 0; at < lit.length; at += 4) {
      const out = (normals[at + 2] ?? 0) / 127.5 - 1;
      const facing =
        ((normals[at] ?? 0) / 127.5 - 1) * x + ((normals[at + 1] ?? 0) / 127.5 - 1) * y + out * z;
      // Level ground keeps its own colour.
      const direct = ((1 - AMBIENT) * Math.max(facing, 0)) / z;
      const light = (AMBIENT * (occlusion?.[at] ?? 255)) / 255 + direct;
      const polish = 1 - (roughness?.[at] ?? USUAL_ROUGHNESS) / 255;
      const mirrored = Math.min(1, (facing + out) / halfwayLength);
      const shine = mirrored > 0.8 ? SHINE * polish * mirrored ** SHINE_POWER : 0;
      for (let part = at; part < at + 3; part++) lit[part] = (colors[part] ?? 0) * light + shine;
      lit[at + 3] = colors[at + 3] ?? 0;
    }
    return new ImageData(lit, this.#canvas.width);
  }
}
