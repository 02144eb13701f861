// All that the page shows of a result.

import type { Diagnostic, Generated, Kind, OnProgress, Size } from "../../package/index.js";
import type { Box } from "../layout.js";
import { VARIANTS } from "../state/limits.js";
import { mapsOf, type Project } from "../state/project.js";
import { grow, type Made, type Order } from "./growing.js";
import type { Recipe } from "./guides.js";
import { hasLevels } from "./levels.js";
import { landmarksOf, resultPicture } from "./pictures.js";
import { type Swatches, swatchesOf } from "./swatches.js";
import { using } from "./using.js";

export interface Solution extends Size {
  kind: Kind;
  recipe: Recipe;
  picture: ImageBitmap;
  /** The results that tile with this one, if the job asks for variants. */
  variants: ImageBitmap[];
  /** A material's other maps, each with the path of the map that it was made from. */
  maps: { input: string; picture: ImageBitmap }[];
  /** Indices into `names`. A photo has too many to list, so its cells are its colours as bytes. */
  cells: Uint32Array;
  names: string[] | undefined;
  swatches: Swatches;
  hasLevels: boolean;
  formats: string[];
  note: string | null;
  warnings: readonly Diagnostic[];
  /** Nothing if cells are squares. */
  landmarks: Box[] | undefined;
  isUnchanged: boolean;
  canPlay: boolean;
}

/** A picture with more colours is not worth a list of their names. */
const MAX_NAMES = 4096;

/** The seeds of all results of a project: several for variants, as the command's `--variations`. */
export function seedsOf({ job, endless }: Project, { prepared }: Made): bigint[] {
  const length = job.regrow === "inside" && !endless ? VARIANTS.width * VARIANTS.height : 1;
  return Array.from({ length }, (_, index) => BigInt.asUintN(64, prepared.seed + BigInt(index)));
}

/** A map in a format that the browser cannot show is only downloaded. */
async function materialOf(project: Project, result: Generated): Promise<Solution["maps"]> {
  const maps = new Map(mapsOf(project).map(({ input, output }) => [output, input]));
  const decoded = [...maps].map(async ([output, input]) => {
    const file = new Blob([result.encode(output)[output] ?? ""]);
    const loading = createImageBitmap(file, { colorSpaceConversion: "none" });
    return loading.then((picture) => [{ input, picture }]).catch(() => []);
  });
  return (await Promise.all(decoded)).flat();
}

export async function solve(order: Order, onProgress: OnProgress): Promise<Solution> {
  const grown = await grow(order, onProgress);
  const [{ project }, { plain, prepared, result, recipe }] = [order, grown];
  const picture = await resultPicture(prepared, result);
  const landmarks = landmarksOf(prepared, picture);
  const variants = [];
  for (const seed of seedsOf(project, grown).slice(1)) {
    variants.push(await using(prepared.generate({ seed }), (it) => resultPicture(prepared, it)));
  }
  const isPhoto = prepared.kind === "pixels" && prepared.valueCount > MAX_NAMES;
  // The warnings of a step would speak of the page's own files.
  const isWhole = recipe.job.regrow === project.job.regrow;
  return {
    ...{ width: result.width, height: result.height, depth: result.depth, kind: result.kind },
    ...{ recipe, picture, variants, landmarks },
    maps: project.endless || variants.length > 0 ? [] : await materialOf(project, result),
    cells: isPhoto ? new Uint32Array(result.pixels().data.buffer) : result.cells,
    names: isPhoto ? undefined : prepared.names(),
    swatches: await swatchesOf(plain, !landmarks),
    hasLevels: hasLevels(plain),
    formats: prepared.formats(),
    note: plain.note,
    warnings: isWhole ? [...prepared.warnings, ...result.warnings] : plain.warnings,
    isUnchanged: grown.isUnchanged,
    // Under soft rules the draft makes every choice at once.
    canPlay: !project.endless && !recipe.job.regrow && !prepared.rules.includes("-n soft"),
  };
}
