// Reads work in the first format, which links, browsers and downloaded jobs still hold.

import { areaOf } from "./area.js";
import { forPage, type Project } from "./project.js";
import type { Names, Step } from "./steps.js";

/** The picture that the last regrow left alone, with `null` where it was to be made anew. */
export type Frozen = Names<string | null>;

export type FirstProject = Omit<Project, "steps" | "parked"> & { readonly frozen: Frozen | null };

export function stepsOf(frozen: Frozen | null): Step[] {
  const filler = frozen?.flat(2).find((name) => name !== null);
  const free = (frozen?.[0] ?? []).flatMap((row, y) =>
    row.flatMap((name, x) => (name === null ? [{ x, y }] : [])),
  );
  if (!frozen || filler === undefined || free.length === 0) return [];
  const over = frozen.map((level) => level.map((row) => row.map((name) => name ?? filler)));
  return [{ tool: "regrow", area: areaOf(free), turn: 0, over }];
}

export function upgraded({ frozen, ...project }: FirstProject): Project {
  return { ...project, job: forPage(project.job), steps: stepsOf(frozen), parked: {} };
}
