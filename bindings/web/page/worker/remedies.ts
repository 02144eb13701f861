// Tries remedies out, so that the page offers only those that give a result.

import { WavetileError } from "../../package/index.js";
import { type Area, areaOf, type Point, union } from "../state/area.js";
import { blamedPlaces } from "../state/blame.js";
import { markingOf, withStep } from "../state/project.js";
import { keyOf, placeOf } from "../state/steps.js";
import { grow, type Order } from "./growing.js";

async function failureOf(order: Order): Promise<WavetileError | undefined> {
  try {
    await grow(order);
    return undefined;
  } catch (error) {
    if (error instanceof WavetileError) return error;
    throw error;
  }
}

export async function givesResult(order: Order): Promise<boolean> {
  return (await failureOf(order)) === undefined;
}

function distance(a: Point, b: Point): number {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
}

/**
 * Finds marks without which there is a result, or nothing. Of those that clash the latest goes, with
 * ever more of its kind around it, so that a long stroke takes few rounds and an earlier one stays.
 */
export async function marksAtFault({ project, known }: Order): Promise<Area | undefined> {
  let [rest, removed, reach]: [typeof project, Area, number] = [project, [], 0];
  for (let error = await failureOf({ project, known }); error; reach = 2 * reach + 1) {
    const marks = Object.entries(markingOf(rest).keep);
    const blamed = new Set(blamedPlaces(error.facts).map(keyOf));
    const isProved = error.facts.status === "impossible";
    const latest =
      marks.findLast(([key]) => blamed.has(keyOf(placeOf(key)))) ??
      (isProved ? undefined : marks.at(-1));
    if (!latest || error.facts.status.startsWith("bad_")) return undefined;
    const near = marks.filter(
      ([key, name]) => name === latest[1] && distance(placeOf(key), placeOf(latest[0])) <= reach,
    );
    const area = areaOf(near.map(([key]) => placeOf(key)));
    [rest, removed] = [withStep(rest, { tool: "unmark", area }), union(removed, area)];
    error = await failureOf({ project: rest, known });
  }
  return removed.length > 0 ? removed : undefined;
}
