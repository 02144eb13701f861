// Where cells lie on a stage, whose picture always spans as many units as it has cells.

import type { Point } from "./state/area.js";

export interface Box extends Point {
  width: number;
  height: number;
}

/** Every grid repeats after two cells, so these cells tell where all are. */
export const LANDMARKS: readonly Point[] = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
  { x: 2, y: 0 },
  { x: 0, y: 1 },
  { x: 0, y: 2 },
];

const UNIT_BOXES = LANDMARKS.map((cell) => ({ ...cell, width: 1, height: 1 }));

/** Squares, or the hexagons or diamonds of a Tiled map. */
export class Layout {
  readonly isSquare: boolean;
  readonly #home: Box;
  /** From the first landmark to each of the others. */
  readonly #steps: [Point, Point, Point, Point];

  /** `boxes` are those of the landmarks. */
  constructor(boxes: readonly Box[] = UNIT_BOXES) {
    const [home, ...others] = boxes as [Box, ...Box[]];
    const steps = others.map(({ x, y }) => ({ x: x - home.x, y: y - home.y }));
    this.isSquare = home.width === 1 && home.height === 1;
    this.#home = home;
    this.#steps = steps as [Point, Point, Point, Point];
  }

  /** From cell 0,0 to this one. */
  offsetOf({ x, y }: Point): Point {
    const [right, twoRight, down, twoDown] = this.#steps;
    const along = (axis: keyof Point) =>
      (x & 1) * right[axis] +
      (x >> 1) * twoRight[axis] +
      (y & 1) * down[axis] +
      (y >> 1) * twoDown[axis];
    return { x: along("x"), y: along("y") };
  }

  boxOf(cell: Point): Box {
    const { x, y } = this.offsetOf(cell);
    return { ...this.#home, x: this.#home.x + x, y: this.#home.y + y };
  }

  middleOf(cell: Point): Point {
    const { x, y, width, height } = this.boxOf(cell);
    return { x: x + width / 2, y: y + height / 2 };
  }

  cellAt(point: Point): Point {
    if (this.isSquare) return { x: Math.floor(point.x), y: Math.floor(point.y) };
    const [, a, , b] = this.#steps;
    const origin = this.middleOf({ x: 0, y: 0 });
    const [right, down] = [point.x - origin.x, point.y - origin.y];
    const area = (a.x * b.y - a.y * b.x) / 2;
    const x = Math.round((right * b.y - down * b.x) / area);
    const y = Math.round((down * a.x - right * a.y) / area);
    const distance = (cell: Point) => {
      const [middle, { width, height }] = [this.middleOf(cell), this.#home];
      return Math.hypot((middle.x - point.x) / width, (middle.y - point.y) / height);
    };
    return [-1, 0, 1]
      .flatMap((dy) => [-1, 0, 1].map((dx) => ({ x: x + dx, y: y + dy })))
      .reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  /** The columns and rows that reach into `box`. */
  cellsIn({ x, y, width, height }: Box): Box {
    const corners = [x, x + width].flatMap((x) =>
      [y, y + height].map((y) => this.cellAt({ x, y })),
    );
    const [columns, rows] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [left, top] = [Math.min(...columns), Math.min(...rows)];
    const [right, bottom] = [Math.max(...columns) + 1, Math.max(...rows) + 1];
    return { x: left, y: top, width: right - left, height: bottom - top };
  }
}
