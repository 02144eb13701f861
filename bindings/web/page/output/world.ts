// The pieces of an endless world that are in view, made nearest the middle first.

import type { Box } from "../layout.js";
import type { Point } from "../state/area.js";
import type { Project } from "../state/project.js";
import { keyOf } from "../state/steps.js";
import { Cancelled, type Client } from "../worker/client.js";
import type { Solution } from "../worker/solution.js";
import type { Shown } from "./solver.js";

export interface Piece {
  box: Box;
  /** Nothing until it has been made. */
  picture: ImageBitmap | HTMLCanvasElement | undefined;
}

/** Pieces out of view are dropped beyond this many bytes of pixels. */
const MAX_BYTES = 256 << 20;

export class World {
  readonly project: Project;
  readonly home: Solution;
  readonly #pieces: Map<string, ImageBitmap>;
  /** What was in view before the last change, which shows until it is made again. */
  readonly #stale = new Map<string, ImageBitmap | undefined>();
  #wanted: Point[] = [];
  #isWorking = false;
  #isPaused = false;
  #hasFailed = false;

  constructor(
    { project, solution }: Shown,
    readonly client: Client,
    readonly hears: { piece: () => void; failure: (error: Error) => void },
    before: World | undefined,
  ) {
    [this.project, this.home] = [project, solution];
    this.#pieces = new Map([["0,0", solution.picture]]);
    if (before?.home.width !== solution.width || before.home.height !== solution.height) return;
    for (const key of before.#wanted.map(keyOf)) this.#stale.set(key, before.#pictureAt(key));
  }

  get isComplete(): boolean {
    return this.#next() === undefined;
  }

  /** While it is paused it makes no pieces, but still shows those that it has. */
  pause(isPaused: boolean): void {
    this.#isPaused = isPaused;
  }

  /** The piece in the middle of these cells. */
  middle({ x, y, width, height }: Box): Point {
    const row = Math.floor((y + height / 2) / this.home.height);
    return {
      x: Math.floor((x + width / 2) / this.home.width),
      y: this.project.job.ground ? 0 : row,
    };
  }

  /** The pieces that hold these cells, from the back, each with its picture if it has been made. */
  look(visible: Box): Piece[] {
    const { width, height } = this.home;
    const span = (start: number, length: number, side: number) => {
      const first = Math.floor(start / side);
      const count = Math.ceil((start + length) / side) - first;
      return Array.from({ length: count }, (_, index) => first + index);
    };
    const rows = this.project.job.ground ? [0] : span(visible.y, visible.height, height);
    const middle = this.middle(visible);
    const distance = ({ x, y }: Point) => Math.hypot(x - middle.x, y - middle.y);
    const places = rows.flatMap((y) =>
      span(visible.x, visible.width, width).map((x) => ({ x, y })),
    );
    this.#wanted = places.toSorted((a, b) => distance(a) - distance(b));
    void this.#work();
    return places.map((at) => ({
      box: { x: at.x * width, y: at.y * height, width, height },
      picture: this.#pictureAt(keyOf(at)),
    }));
  }

  #pictureAt(key: string): ImageBitmap | undefined {
    return this.#pieces.get(key) ?? this.#stale.get(key);
  }

  #next(): Point | undefined {
    if (this.#isPaused || this.#hasFailed) return undefined;
    return this.#wanted.find((at) => !this.#pieces.has(keyOf(at)));
  }

  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    try {
      for (let at = this.#next(); at; at = this.#next()) {
        this.#pieces.set(
          keyOf(at),
          await this.client.run("chunk", { project: this.project, ...at }),
        );
        this.#forget();
        this.hears.piece();
      }
    } catch (error) {
      this.#hasFailed = !(error instanceof Cancelled);
      if (this.#hasFailed && !this.#isPaused) this.hears.failure(error as Error);
    }
    this.#isWorking = false;
  }

  #forget(): void {
    const { width, height } = this.home.picture;
    const kept = new Set(["0,0", ...this.#wanted.map(keyOf)]);
    for (const [key, picture] of this.#pieces) {
      if (this.#pieces.size * 4 * width * height <= MAX_BYTES) return;
      if (kept.has(key)) continue;
      picture.close();
      this.#pieces.delete(key);
    }
  }
}
