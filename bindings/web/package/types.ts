export type Bytes = Uint8Array<ArrayBuffer>;

/** Files in memory, each under the path by which the job or another file names it. */
export type Files = Readonly<Record<string, Uint8Array | ArrayBuffer | string>>;

/** A whole number below 2^64. A `number` is exact only below 2^53. */
export type Seed = number | bigint | string;

type Scalar = string | number | bigint | boolean;
type OneOrMany<T> = T | readonly T[];

export type JobValue = OneOrMany<Scalar> | Readonly<Record<string, OneOrMany<Scalar>>> | null;

/**
 * The keys of a job file, in camel case or with hyphens. `null` leaves a key out. The commonest
 * are listed here, and all others work too.
 */
export interface Job {
  /** Samples or a tile set, whichever these files turn out to be. */
  input?: OneOrMany<string>;
  samples?: OneOrMany<string> | null;
  tiles?: string | null;
  /** `64`, `"64x48"` or `[64, 48]`. */
  size?: number | string | readonly number[] | null;
  seed?: Seed | null;
  /** The output wraps: `true`, `"x"`, `"y"` or `"xy"`. */
  periodic?: boolean | string | null;
  /** The pattern size, or `"auto"`, `"pairs"` or `"soft"`. */
  n?: number | string | readonly number[] | null;
  /** How large the features that carry over are: 0 to 5, or `"auto"`. */
  likeness?: number | string | null;
  /** A rough picture or map for the output to follow. */
  sketch?: string | null;
  /** A material's other maps, each with the name that `bitmap` takes: `{ "n.png": "normal" }`. */
  with?: OneOrMany<string> | Readonly<Record<string, string>> | null;
  /** What to make anew: `[x, y, width, height]`, a mask, `"holes"`, `"edges"` or `"inside"`. */
  regrow?: string | readonly number[] | null;
  /** `["3,4=#12a5b8"]` or `{ "3,4": "#12a5b8" }`. */
  pin?: OneOrMany<string> | Readonly<Record<string, string | number>> | null;
  [key: string]: JobValue | undefined;
}

/** A job as a job file holds it: keys have hyphens, and one that repeats is a list. */
export type JobFile = Readonly<Record<string, string | number | boolean | readonly string[]>>;

/** Where a key of a job means something. */
export interface Applies {
  /** With samples that are pictures, with other samples, and with a tile set. */
  readonly pictures: boolean;
  readonly maps: boolean;
  readonly tiles: boolean;
  readonly graphs: boolean;
  /** In an endless world. */
  readonly chunks: boolean;
  /** Whether it decides the result's cells, and not just what is written or how fast. */
  readonly cells: boolean;
}

export interface JobSchema {
  readonly properties: Readonly<
    Record<string, { readonly description?: string; readonly "x-applies"?: Applies }>
  >;
}

/** What values are: a picture's colours, a text map's characters, or tiles by number or name. */
export type Kind = "pixels" | "characters" | "tiles";

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export interface Cell {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Values, which `Prepared.names` spells. Cell x, y, z is at `(z * height + y) * width + x`. */
export interface Grid extends Size {
  readonly cells: ArrayLike<number>;
}

/** `new ImageData(data, width, height)` takes it as it is. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** A picture in its own depth, row by row from the top left. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  /** From 1 to 4: grey, grey and alpha, RGB, or RGBA. */
  readonly channels: number;
  readonly data: Uint8Array | Uint16Array | Float32Array;
}

export interface Remedy {
  readonly text: string;
  /** Keys to put in the job; `null` leaves one out. Empty if the remedy needs a person. */
  readonly edits: Readonly<Record<string, string | readonly string[] | null>>;
}

/** The object that the command's `--json` prints, with each remedy's edits. */
export interface Diagnostic {
  readonly status: "warning" | "bad_input" | "bad_usage" | "impossible" | "gave_up";
  readonly message: string;
  readonly remedies: readonly Remedy[];
  readonly seed?: number;
  readonly cause?: string;
  readonly cell?: Cell | null;
  readonly options?: readonly string[];
  readonly neighbour?: Cell | null;
  readonly other?: Cell;
  readonly nearest?: number;
  readonly constraints?: readonly string[];
  readonly likely_cause?: string | null;
}

/** What `wavetile inspect --json` prints, and as `text` what it prints without `--json`. */
export interface Inspection {
  readonly kind: string;
  readonly text: string;
  readonly warnings: readonly string[];
  readonly [fact: string]: unknown;
}

/** What `wavetile check --json` prints, and as `text` what it prints without `--json`. */
export interface Verdict {
  readonly status: "ok" | "violations";
  readonly text: string;
  readonly illegal: number;
  readonly misfits: readonly { readonly cell: Cell; readonly message: string }[];
  readonly broken: readonly { readonly constraint: string; readonly message: string }[];
  readonly distance: number | null;
  readonly [fact: string]: unknown;
}

/** Is told how far a solve is, from 0 to 1. Returning `false` cancels it. */
export type OnProgress = (fraction: number) => unknown;
