// What prepared jobs and results share: each stands for an object in the module's memory.

import type { Instance, Reply, Request } from "./instance.js";
import type { Bytes, Diagnostic, JobFile, Kind, Pixels, Size } from "./types.js";

/** @internal */
export interface Description {
  handle: number;
  job: JobFile;
  kind: Kind;
  rules: string;
  note: string | null;
  seed: string;
  size: Size;
  valueCount: number;
  warnings: Diagnostic[];
}

/** @internal */
export interface Home {
  instance: Instance;
  names: readonly string[];
}

const forgotten = new FinalizationRegistry((free: () => void) => {
  free();
});

/** Made apart from the object, so that it does not keep the object alive. */
function freeing(instance: Instance, handle: number): () => void {
  return () => {
    if (!instance.hasCrashed) instance.ask({ head: { free: handle } });
  };
}

export abstract class Held implements Size {
  /** In cells. */
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** The job's keys. Those of a result make it again, as it was before any edit. */
  readonly job: JobFile;
  readonly kind: Kind;
  /** 0 if the job names none. */
  readonly seed: bigint;
  /** How many values there are. A photo can have millions. */
  readonly valueCount: number;
  /** What the user should hear: of a job before generating, and of a result about that result. */
  readonly warnings: readonly Diagnostic[];
  /** @internal */
  protected readonly home: Home;
  readonly #handle: number;

  /** @internal */
  constructor(home: Home, { handle, job, kind, seed, size, valueCount, warnings }: Description) {
    this.width = size.width;
    this.height = size.height;
    this.depth = size.depth;
    this.job = job;
    this.kind = kind;
    this.seed = BigInt(seed);
    this.valueCount = valueCount;
    this.warnings = warnings;
    this.home = home;
    this.#handle = handle;
    forgotten.register(this, freeing(home.instance, handle), this);
  }

  /** Gives the memory back now. Otherwise that waits for the garbage collector. */
  free(): void {
    freeing(this.home.instance, this.#handle)();
    forgotten.unregister(this);
  }

  /** The names of these values, or of all from 0 up: colours, characters, or tiles' numbers or ids. */
  names(values?: ArrayLike<number>): string[] {
    return this.ask<string[]>({ names: values ? Array.from(values) : null }).value;
  }

  /** @internal */
  protected ask<T>(ask: unknown, more: Partial<Request> = {}): Reply<T> {
    const head = { held: { handle: this.#handle, ask } };
    return this.home.instance.ask({ head, names: this.home.names, ...more });
  }

  /** @internal */
  protected pictures(ask: unknown, more?: Partial<Request>): [Pixels, ...Pixels[]] {
    const { value, parts } = this.ask<[number, number][]>(ask, more);
    return value.map(([width, height], index) => {
      return { width, height, data: new Uint8ClampedArray((parts[index] as Bytes).buffer) };
    }) as [Pixels, ...Pixels[]];
  }

  /** @internal */
  protected files(ask: unknown): Record<string, Bytes> {
    const { value, parts } = this.ask<string[]>(ask);
    return Object.fromEntries(value.map((name, index) => [name, parts[index] as Bytes]));
  }
}
