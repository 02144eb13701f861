// In a tile set with levels, a painted tile should be the one that shows, so air goes above it.

import { type Prepared, WavetileError } from "../../package/index.js";
import { narrowed } from "../state/keys.js";
import { adapted } from "./preparing.js";

/** The side of the trial in which a tile must be able to lie bare. It holds any one thing. */
const TRIAL_SIDE = 8;

export function hasLevels({ job, depth }: Prepared): boolean {
  return job.tiles !== undefined && depth > 1;
}

/** The tiles that draw nothing. */
export function airOf(plain: Prepared): { values: number[]; names: string[] } {
  const names = hasLevels(plain) ? plain.names() : [];
  const isBlank = (value: number) =>
    plain.draw({ width: 1, height: 1, depth: 1, cells: [value] }).data.every((byte) => byte === 0);
  const values = [...names.keys()].filter((value) => names[value] !== "" && isBlank(value));
  return { values, names: plain.names(values) };
}

/** Returns a function that lists the levels above a tile on which the rules allow air. */
export function airyLevels(plain: Prepared): (name: string) => number[] {
  const found = new Map<string, number[]>();
  return (name) => {
    const levels = found.get(name) ?? findLevels(plain, name);
    found.set(name, levels);
    return levels;
  };
}

function findLevels(plain: Prepared, name: string): number[] {
  const group = airOf(plain).names.map((air) => `air=${air}`);
  const middle = `${TRIAL_SIDE / 2},${TRIAL_SIDE / 2}`;
  const size = `${TRIAL_SIDE}x${TRIAL_SIDE}x${plain.depth}`;
  // The keys of an endless world are those that make no demand on the whole output.
  const { tiles = "", ...rest } = narrowed(plain.job, "chunks");
  const rules = Object.entries(rest).filter(([key]) => !["chunk", "weight"].includes(key));
  for (let lowest = 1; group.length > 0 && lowest < plain.depth; lowest++) {
    const levels = Array.from({ length: plain.depth - lowest }, (_, index) => lowest + index);
    const pin = [`${middle}=${name}`, ...levels.map((z) => `${middle},${z}=air`)];
    let trial: Prepared | undefined;
    try {
      trial = adapted(plain, { ...Object.fromEntries(rules), tiles, size, group, pin, seed: 1 });
      trial.generate().free();
      return levels;
    } catch (error) {
      if (!(error instanceof WavetileError)) throw error;
    } finally {
      trial?.free();
    }
  }
  return [];
}
