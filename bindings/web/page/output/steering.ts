// What each brush on the output does to the project.

import type { Point } from "../layout.js";
import { edited, type Frozen, keyOf, placeOf, type Project, revised } from "../state/project.js";
import type { Solution } from "../worker/tasks.js";

export type Brush = "keep" | "sketch" | "redo" | "erase";

export interface Brushed {
  /** As `X,Y`. */
  cells: ReadonlySet<string>;
  /** The value in hand, or nothing for what is there already. */
  name: string | undefined;
  solution: Solution;
}

/** Cells around a new mark that make room for it, once a part has been redone. */
const ROOM = 6;

/** The cells of a round brush. */
export function under(center: Point, side: number): Point[] {
  const reach = Math.floor(side / 2);
  const offsets = Array.from({ length: side }, (_, index) => index - reach);
  return offsets
    .flatMap((y) => offsets.map((x) => ({ x, y })))
    .filter(({ x, y }) => Math.hypot(x, y) <= reach + 0.5)
    .map(({ x, y }) => ({ x: center.x + x, y: center.y + y }));
}

function nameAt({ names, cells, width, height }: Solution, { x, y }: Point, z: number): string {
  return names[cells[(z * height + y) * width + x] ?? 0] ?? "";
}

function frozenBut(free: ReadonlySet<string>, solution: Solution): Frozen {
  const each = <T>(length: number, make: (index: number) => T) =>
    Array.from({ length }, (_, index) => make(index));
  return each(solution.depth, (z) =>
    each(solution.height, (y) =>
      each(solution.width, (x) =>
        free.has(keyOf({ x, y })) ? null : nameAt(solution, { x, y }, z),
      ),
    ),
  );
}

function outside(marks: Project["keep"], cells: ReadonlySet<string>): Project["keep"] {
  const others = Object.entries(marks).filter(([key]) => !cells.has(keyOf(placeOf(key))));
  return Object.fromEntries(others);
}

function marksOf({ cells, name, solution }: Brushed): Project["keep"] {
  const levels = Array.from({ length: solution.depth }, (_, z) => z);
  const marks = [...cells].flatMap((key): [string, string][] =>
    name === undefined
      ? levels.map((z) => [
          solution.depth > 1 ? `${key},${z}` : key,
          nameAt(solution, placeOf(key), z),
        ])
      : [[key, name]],
  );
  return Object.fromEntries(marks);
}

export function steered(project: Project, brush: Brush, brushed: Brushed): Project {
  const { cells, name, solution } = brushed;
  switch (brush) {
    case "keep": {
      const keep = { ...outside(project.keep, cells), ...marksOf(brushed) };
      if (project.endless) return { ...project, keep };
      // Marking what is there must not stir the rest, and neither may a mark after a redo.
      if (name === undefined) return { ...project, keep, frozen: frozenBut(cells, solution) };
      if (!project.frozen) return { ...project, keep };
      const room = [...cells].flatMap((key) => under(placeOf(key), 2 * ROOM + 1).map(keyOf));
      return { ...project, keep, frozen: frozenBut(new Set(room), solution) };
    }
    case "sketch":
      return revised(project, { sketch: { ...project.sketch, ...marksOf(brushed) } });
    case "erase":
      return {
        ...project,
        keep: outside(project.keep, cells),
        sketch: outside(project.sketch, cells),
      };
    case "redo": {
      // A template rather than an edit, because a job can then make the same result.
      const seed = BigInt.asUintN(64, BigInt(String(project.job.seed ?? 0)) + 1n).toString();
      return { ...project, job: edited(project.job, { seed }), frozen: frozenBut(cells, solution) };
    }
  }
}
