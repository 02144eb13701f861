// What the brushes leave on the output: marks, and steps that each change one part of the picture.

import { type Area, areaOf, membership, type Point } from "./area.js";

/**
 * A value's name for each marked cell, the oldest first. A key is `X,Y`, or `X,Y,Z` for one level,
 * or `X,Y,top` for a tile that nothing may cover.
 */
export type Marks = Readonly<Record<string, string>>;

export interface Marking {
  readonly keep: Marks;
  readonly sketch: Marks;
}

export const NO_MARKS: Marking = { keep: {}, sketch: {} };

/** Names by level, row and column. */
export type Names<Name = string> = readonly (readonly (readonly Name[])[])[];

export type Step =
  /** `isMet` tells that the picture already shows these values. */
  | { readonly tool: "keep"; readonly marks: Marks; readonly isMet: boolean }
  | { readonly tool: "sketch"; readonly marks: Marks }
  | { readonly tool: "unmark"; readonly area: Area }
  /** `turn` is added to the seed. Work in the first format has the picture itself, as `over`. */
  | { readonly tool: "regrow"; readonly area: Area; readonly turn: number; readonly over?: Names };

export function placeOf(key: string): Point {
  const [x = 0, y = 0] = key.split(",").map(Number);
  return { x, y };
}

export function keyOf({ x, y }: Point): string {
  return `${x},${y}`;
}

export function areaOfMarks(marks: Marks): Area {
  return areaOf(Object.keys(marks).map(placeOf));
}

function outside(marks: Marks, area: Area): Marks {
  const isInside = membership(area);
  return Object.fromEntries(Object.entries(marks).filter(([key]) => !isInside(placeOf(key))));
}

export function markingAfter({ keep, sketch }: Marking, step: Step): Marking {
  switch (step.tool) {
    case "keep":
      return { keep: { ...outside(keep, areaOfMarks(step.marks)), ...step.marks }, sketch };
    case "sketch":
      return { keep, sketch: { ...sketch, ...step.marks } };
    case "unmark":
      return { keep: outside(keep, step.area), sketch: outside(sketch, step.area) };
    case "regrow":
      return { keep, sketch };
  }
}
