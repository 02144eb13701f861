// What each brush on the output does to the project.

import { spellColor } from "../sample/drawing.js";
import { type Area, cellsOf, overlap, type Point, union } from "../state/area.js";
import { markingOf, type Project, withStep } from "../state/project.js";
import { areaOfMarks, keyOf, type Marks, type Step } from "../state/steps.js";
import type { Solution } from "../worker/solution.js";

export type Brush = Step["tool"];

export interface Brushed {
  area: Area;
  /** The value in hand, or nothing for what is there already. */
  name: string | undefined;
  /** What the user saw, and whether that is the result of the project as it is now. */
  solution: Solution;
  isCurrent: boolean;
}

function nameAt({ names, cells, width, height }: Solution, { x, y }: Point, z: number): string {
  const at = (z * height + y) * width + x;
  return names?.[cells[at] ?? 0] ?? spellColor(new DataView(cells.buffer).getUint32(4 * at));
}

function marksOf({ area, name, solution }: Brushed): Marks {
  const levels = Array.from({ length: solution.depth }, (_, z) => z);
  const marks = cellsOf(area).flatMap((cell): [string, string][] => {
    const key = keyOf(cell);
    if (name !== undefined) return [[solution.hasLevels ? `${key},top` : key, name]];
    return levels.map((z) => [levels.length > 1 ? `${key},${z}` : key, nameAt(solution, cell, z)]);
  });
  return Object.fromEntries(marks);
}

export function markedArea(project: Project): Area {
  const { keep, sketch } = markingOf(project);
  return union(areaOfMarks(keep), areaOfMarks(sketch));
}

export function regrownArea({ steps }: Project): Area {
  return union(...steps.map((step) => (step.tool === "regrow" ? step.area : [])));
}

/** Takes back the latest regrown part that the brush touches. */
function withoutRegrown(project: Project, area: Area): Project {
  const { steps, endless } = project;
  const index = steps.findLastIndex((step) => step.tool === "regrow" && overlap(step.area, area));
  if (index < 0 || endless) return project;
  // The later steps now work on another picture, so they must not pass for the ones that they were.
  const later = steps.slice(index + 1).map((step) => ({ ...step }));
  return { ...project, steps: [...steps.slice(0, index), ...later] };
}

/** Returns the same project if the stroke does nothing. */
export function steered(project: Project, tool: Brush, brushed: Brushed): Project {
  const { area, name, isCurrent } = brushed;
  switch (tool) {
    case "keep": {
      const isMet = name === undefined && isCurrent;
      return withStep(project, { tool, marks: marksOf(brushed), isMet });
    }
    case "sketch":
      return withStep(project, { tool, marks: marksOf(brushed) });
    case "unmark":
      return overlap(markedArea(project), area)
        ? withStep(project, { tool, area })
        : withoutRegrown(project, area);
    case "regrow": {
      const turns = project.steps.map((step) => (step.tool === "regrow" ? step.turn : 0));
      return withStep(project, { tool, area, turn: Math.max(0, ...turns) + 1 });
    }
  }
}
