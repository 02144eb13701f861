import { Held } from "./held.js";
import type { Bitmap, Bytes, Grid, Pixels, Seed } from "./types.js";

export interface Edit {
  x: number;
  y: number;
  width: number;
  height: number;
  seed?: Seed;
  /** As the job's: `X,Y=VALUE`. Later edits do not remember them. */
  pins?: readonly string[];
}

/** A legal and complete result. */
export class Generated extends Held implements Grid {
  #cells: Uint32Array | undefined;

  /** Cell x, y, z is at `(z * height + y) * width + x`. `names` spells the values. */
  get cells(): Uint32Array {
    return (this.#cells ??= new Uint32Array(
      (this.ask({ result: "cells" }).parts[0] as Bytes).buffer,
    ));
  }

  /** The picture, at the job's `scale`. */
  pixels(): Pixels {
    return this.pictures({ result: "pixels" })[0];
  }

  /** The objects of a map, as its editor's JSON has them, each with its `layer`. */
  objects(): Record<string, unknown>[] {
    return this.ask<Record<string, unknown>[]>({ result: "objects" }).value;
  }

  /** The map that the job names as the OUT of a `with`, or else the picture, in its own depth. */
  bitmap(map?: string): Bitmap {
    return this.#bitmap({ bitmap: map ?? null });
  }

  /** Where each cell came from: x, y and the sample's number, or 65535 for none. */
  origins(): Bitmap {
    return this.#bitmap("origins");
  }

  #bitmap(result: unknown): Bitmap {
    const { value, parts } = this.ask<[number, number, number, 8 | 16 | 32]>({ result });
    const [width, height, channels, bits] = value;
    const Numbers = { 8: Uint8Array, 16: Uint16Array, 32: Float32Array }[bits];
    return { width, height, channels, data: new Numbers((parts[0] as Bytes).buffer) };
  }

  /** The file `path`, in the format of its extension, and any that it needs beside it. */
  encode(path: string): Record<string, Bytes> {
    return this.files({ result: { encode: path } });
  }

  /** Solves a region again. No other cell changes, and after an error none does. */
  edit({ x, y, width, height, seed = 0, pins = [] }: Edit): void {
    const edit = { columns: [x, x + width], rows: [y, y + height], seed: String(seed), pins };
    this.ask({ result: { edit } });
    this.#cells = undefined;
  }
}
