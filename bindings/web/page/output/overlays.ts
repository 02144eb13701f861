// What is drawn over the result.

import type { Point } from "../layout.js";
import type { Stage } from "../stage.js";
import { keyOf, type Marks, placeOf } from "../state/project.js";
import type { Solution } from "../worker/tasks.js";

const TROUBLE = "#ff4d5e";

export class Overlay {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly stage: Stage,
  ) {}

  /** Each mark as a picture of its value, with `inset` of a cell left free all round. */
  marks(marks: Marks, { swatches: { names, strip } }: Solution, inset: number): void {
    const indices = new Map(names.map((name, index) => [name, index]));
    const [side, share] = [strip.width / names.length, 1 - 2 * inset];
    this.context.imageSmoothingEnabled = false;
    for (const [key, name] of Object.entries(marks)) {
      const index = indices.get(name);
      if (index === undefined) continue;
      const { x, y, width, height } = this.stage.layout.boxOf(placeOf(key));
      const to = [x + inset * width, y + inset * height, share * width, share * height] as const;
      this.context.drawImage(strip, index * side, 0, side, strip.height, ...to);
    }
  }

  outline(keys: Iterable<string>, color: string): void {
    const cells = new Set([...keys].map((key) => keyOf(placeOf(key))));
    this.context.beginPath();
    for (const key of cells) {
      const cell = placeOf(key);
      if (this.stage.layout.isSquare) this.#rim(cell, cells);
      else this.#ring(cell, 0.3 * this.stage.layout.boxOf(cell).width);
    }
    this.#stroke(color, 1.5);
  }

  trouble(places: Point[]): void {
    const [main] = places;
    if (!main) return;
    this.outline(places.map(keyOf), TROUBLE);
    this.context.beginPath();
    this.#ring(main, Math.max(2.5, 22 * this.stage.pixel));
    this.#stroke(TROUBLE, 4);
  }

  /** The sides of a square that it shares with none of `cells`. */
  #rim({ x, y }: Point, cells: ReadonlySet<string>): void {
    const edge = (left: number, top: number, right: number, down: number) => {
      this.context.moveTo(left, top);
      this.context.lineTo(left + right, top + down);
    };
    if (!cells.has(keyOf({ x, y: y - 1 }))) edge(x, y, 1, 0);
    if (!cells.has(keyOf({ x, y: y + 1 }))) edge(x, y + 1, 1, 0);
    if (!cells.has(keyOf({ x: x - 1, y }))) edge(x, y, 0, 1);
    if (!cells.has(keyOf({ x: x + 1, y }))) edge(x + 1, y, 0, 1);
  }

  #ring(cell: Point, radius: number): void {
    const { x, y } = this.stage.layout.middleOf(cell);
    this.context.moveTo(x + radius, y);
    this.context.ellipse(x, y, radius, radius / this.stage.aspect, 0, 0, 2 * Math.PI);
  }

  /** With a dark rim, so that it shows on any picture. */
  #stroke(color: string, pixels: number): void {
    const { context, stage } = this;
    context.lineCap = "square";
    [context.strokeStyle, context.lineWidth] = ["#000b", (pixels + 2) * stage.pixel];
    context.stroke();
    [context.strokeStyle, context.lineWidth] = [color, pixels * stage.pixel];
    context.stroke();
  }
}
