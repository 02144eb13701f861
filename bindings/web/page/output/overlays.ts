// What is drawn over the result.

import type { Point, Stage } from "../stage.js";
import { keyOf, type Marks, placeOf } from "../state/project.js";
import type { Solution } from "../worker/tasks.js";

type Context = CanvasRenderingContext2D;

/** Each mark as a small picture of its value, with `inset` of a cell left free all round. */
export function drawMarks(context: Context, marks: Marks, solution: Solution, inset: number): void {
  const { names, strip } = solution.swatches;
  const indices = new Map(names.map((name, index) => [name, index]));
  const [width, side] = [strip.width / names.length, 1 - 2 * inset];
  context.imageSmoothingEnabled = false;
  for (const [key, name] of Object.entries(marks)) {
    const [{ x, y }, index] = [placeOf(key), indices.get(name)];
    if (index === undefined) continue;
    context.drawImage(
      strip,
      index * width,
      0,
      width,
      strip.height,
      x + inset,
      y + inset,
      side,
      side,
    );
  }
}

export function drawOutline(context: Context, stage: Stage, keys: Iterable<string>, color: string) {
  const cells = new Set([...keys].map((key) => keyOf(placeOf(key))));
  const edge = (x: number, y: number, right: number, down: number) => {
    context.moveTo(x, y);
    context.lineTo(x + right, y + down);
  };
  context.beginPath();
  for (const key of cells) {
    const { x, y } = placeOf(key);
    if (!cells.has(keyOf({ x, y: y - 1 }))) edge(x, y, 1, 0);
    if (!cells.has(keyOf({ x, y: y + 1 }))) edge(x, y + 1, 1, 0);
    if (!cells.has(keyOf({ x: x - 1, y }))) edge(x, y, 0, 1);
    if (!cells.has(keyOf({ x: x + 1, y }))) edge(x + 1, y, 0, 1);
  }
  strokeBoldly(context, stage, color, 1.5);
}

export function drawTrouble(context: Context, stage: Stage, [main, ...others]: Point[]): void {
  if (!main) return;
  const radius = Math.max(2.5, 22 * stage.pixel);
  drawOutline(context, stage, [main, ...others].map(keyOf), "#ff4d5e");
  context.beginPath();
  context.ellipse(main.x + 0.5, main.y + 0.5, radius, radius / stage.aspect, 0, 0, 2 * Math.PI);
  strokeBoldly(context, stage, "#ff4d5e", 4);
}

/** With a dark rim, so that it shows on any picture. */
function strokeBoldly(context: Context, stage: Stage, color: string, pixels: number): void {
  context.lineCap = "square";
  [context.strokeStyle, context.lineWidth] = ["#000b", (pixels + 2) * stage.pixel];
  context.stroke();
  [context.strokeStyle, context.lineWidth] = [color, pixels * stage.pixel];
  context.stroke();
}
