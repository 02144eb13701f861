// What is drawn over the result.

import type { Stage } from "../stage.js";
import { type Area, areaOf, cellsOf, moved, type Point, without } from "../state/area.js";
import { type Marks, placeOf } from "../state/steps.js";
import type { Swatches } from "../worker/swatches.js";

const TROUBLE = "#ff4d5e";

export class Overlay {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly stage: Stage,
  ) {}

  /** Each mark as a picture of its value, with `inset` of a cell left free all round. */
  marks(marks: Marks, { names, strip }: Swatches, inset: number): void {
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

  outline(area: Area, color: string): void {
    const { layout } = this.stage;
    this.context.beginPath();
    if (layout.isSquare) this.#rim(area);
    else for (const cell of cellsOf(area)) this.#ring(cell, 0.3 * layout.boxOf(cell).width);
    this.#stroke(color, 1.5);
  }

  trouble(places: Point[]): void {
    const [main] = places;
    if (!main) return;
    this.outline(areaOf(places), TROUBLE);
    this.context.beginPath();
    this.#ring(main, Math.max(2.5, 22 * this.stage.pixel));
    this.#stroke(TROUBLE, 4);
  }

  #rim(area: Area): void {
    const edge = (left: number, top: number, right: number, bottom: number) => {
      this.context.moveTo(left, top);
      this.context.lineTo(right, bottom);
    };
    for (const [y, ...ends] of area) for (const x of ends) edge(x, y, x, y + 1);
    for (const [y, from, to] of without(area, moved(area, 0, 1))) edge(from, y, to, y);
    for (const [y, from, to] of without(area, moved(area, 0, -1))) edge(from, y + 1, to, y + 1);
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
