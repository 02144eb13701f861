import { Generated } from "./generated.js";
import { type Description, Held, type Home } from "./held.js";
import type { Request } from "./instance.js";
import type * as types from "./types.js";

export interface GenerateOptions {
  /** The job's by default. */
  seed?: types.Seed;
  onProgress?: types.OnProgress;
}

export interface Chunk {
  x: number;
  y: number;
  result: Generated;
}

/** A job that is ready to generate, check and inspect, any number of times. */
export class Prepared extends Held {
  /** The learning flags in force, which is what `n: "auto"` chose. */
  readonly rules: string;
  /** One line on why `n: "auto"` left the usual rules, if it did. */
  readonly note: string | null;

  /** @internal */
  constructor(home: Home, description: Description) {
    super(home, description);
    this.rules = description.rules;
    this.note = description.note;
  }

  /** Makes the result that the seed selects. It blocks, so a page should call it in a worker. */
  generate({ seed = this.seed, onProgress }: GenerateOptions = {}): Generated {
    const { value } = this.ask<Description>({ generate: { seed: String(seed) } }, { onProgress });
    return new Generated(this.home, value);
  }

  /** Makes one piece, of the job's size, of the endless world that the seed selects. */
  chunk(x: number, y: number, seed: types.Seed = this.seed): Generated {
    const { value } = this.ask<Description>({ chunk: { seed: String(seed), x, y } });
    return new Generated(this.home, value);
  }

  /** Makes each piece when it is asked for, so `places` may go on for ever. */
  *chunks(places: Iterable<readonly [number, number]>, seed?: types.Seed): Generator<Chunk> {
    for (const [x, y] of places) yield { x, y, result: this.chunk(x, y, seed) };
  }

  /** This job with some keys changed. It learns again only if they call for that. */
  adapt(changes: types.Job): Prepared {
    return new Prepared(this.home, this.ask<Description>({ adapt: changes }).value);
  }

  /** The solve as frames. The last is the result. */
  playback(seed: types.Seed = this.seed): types.Pixels[] {
    return this.pictures({ playback: { seed: String(seed) } });
  }

  /** Makes every file that the job names, as `wavetile run` does. */
  run(): Record<string, types.Bytes> {
    return this.files("run");
  }

  /** The values that a name stands for: at least one. */
  values(name: string): number[] {
    return this.ask<number[]>({ values: name }).value;
  }

  /** The cells of one of the samples, as they are learned. */
  sample(index: number): types.Grid {
    const { value, parts } = this.ask<types.Size>({ sample: index });
    return { ...value, cells: new Uint32Array((parts[0] as types.Bytes).buffer) };
  }

  /** The extensions of the formats that can hold this job's results. */
  formats(): string[] {
    return this.ask<string[]>("formats").value;
  }

  /** What the samples teach or the tile set declares. */
  inspect(): types.Inspection {
    return this.ask<types.Inspection>("inspect").value;
  }

  /** The patterns under their counts, or a tile set's variants under their numbers. */
  sheet(): types.Pixels {
    return this.pictures("sheet")[0];
  }

  /** The samples, with the patterns that cannot go on for ever marked in red. */
  deadEnds(): types.Pixels {
    return this.pictures("deadEnds")[0];
  }

  /** Draws any cells of this job's values, such as one alone for a palette. */
  draw(grid: types.Grid): types.Pixels {
    return this.pictures({ draw: [grid.width, grid.height, grid.depth] }, cellsOf(grid))[0];
  }

  /** The box around a cell in a result's picture, in pixels. Hexagons and diamonds overlap. */
  cellBox(x: number, y: number): types.Box {
    type Sides = [number, number, number, number];
    const [left, top, width, height] = this.ask<Sides>({ cellBox: [x, y] }).value;
    return { x: left, y: top, width, height };
  }

  /** Judges cells of this job's size and values, such as a result that was changed by hand. */
  check(grid: types.Grid): types.Verdict {
    const ask = { check: [grid.width, grid.height, grid.depth] };
    return this.ask<types.Verdict>(ask, cellsOf(grid)).value;
  }
}

function cellsOf(grid: types.Grid): Partial<Request> {
  return { parts: [new Uint8Array(Uint32Array.from(grid.cells).buffer)] };
}
