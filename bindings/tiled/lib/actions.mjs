// What each action asks of the command. It gets a copy of the map, so unsaved edits count.

import { changesBetween } from "./changes.mjs";
import { Failure, generate } from "./command.mjs";
import { dialogs } from "./dialogs.mjs";
import { format, inTemporaryFolder, readText, unusedPathBeside, writeText } from "./files.mjs";
import { isLocked, leavesOf, pathOf } from "./layers.mjs";

/** A map's custom property, of the type file, that names another map to learn from. */
const SAMPLE_PROPERTY = "wavetile sample";
/** A small region has few ways to grow, so a seed may give back what is there. */
const MAX_TRIES = 4;
const COPY = "map.tmx";
const ORIGINAL = "original.tmx";

/**
 * The text of the map before the last run of regrowths, and after it. A repeat learns from the
 * original, because each result lacks some patterns, and learning from it would lose them for good.
 */
let last = { original: "", result: "" };

/**
 * @param {TileMap} map
 * @param {readonly Layer[]} [layers] Those that may change.
 */
export function regrowSelection(map, layers = map.layers) {
  const selection = map.selectedArea.get();
  selection.intersect(Qt.rect(0, 0, map.width, map.height));
  const area = selection.boundingRect;
  if (area.width <= 0) throw new Failure("Select the cells to regrow first.");
  regrow(map, "Regrow Selection", layers, area, (folder) => {
    const { x, y, width, height } = area;
    if (selection.rects.length === 1) return `${x},${y},${width}x${height}`;
    writeText(FileInfo.joinPaths(folder, "selection.csv"), maskOf(selection, map));
    return "selection.csv";
  });
}

/** @param {TileMap} map */
export function fillEmptyCells(map) {
  regrow(map, "Fill Empty Cells", map.layers, Qt.rect(0, 0, map.width, map.height), () => "holes");
}

/**
 * Saves a new map beside this one, and opens it. Scripts could select nothing in an untitled one.
 * @param {TileMap} map
 */
export function makeLargerMap(map) {
  if (!map.fileName) throw new Failure("Save this map first, so that the new one has a folder.");
  const size = dialogs.prompt("Size in tiles:", `${2 * map.width}x${2 * map.height}`);
  if (!size) return;
  const path = unusedPathBeside(map.fileName);
  inTemporaryFolder((folder) => {
    saveCopy(map, folder);
    try {
      const { result } = resultOf(folder, [sampleOf(map) || COPY, `--size=${size}`]);
      (tiled.mapFormatForFile(map.fileName) || format("tmx")).write(result, path);
    } catch (error) {
      // A cell of the new map is no place in this one.
      throw error instanceof Failure ? new Failure(error.message) : error;
    }
  });
  tiled.open(path);
}

/**
 * Regrows a region as one step of undo.
 * @param {TileMap} map
 * @param {string} title
 * @param {readonly Layer[]} layers
 * @param {rect} area Holds the region.
 * @param {(folder: string) => string} region Returns the value of `--regrow`.
 */
function regrow(map, title, layers, area, region) {
  if (map.infinite) {
    throw new Failure("An infinite map cannot be regrown. Turn off Infinite in Map Properties.");
  }
  const only = layerFlags(map, layers);
  inTemporaryFolder((folder) => {
    const text = saveCopy(map, folder);
    const original = text === last.result ? last.original : text;
    if (original !== text) writeText(FileInfo.joinPaths(folder, ORIGINAL), original);
    const sample = sampleOf(map) || (original === text ? "" : ORIGINAL);
    const inputs = sample ? [sample, `--template=${COPY}`] : [COPY];
    const flags = [...inputs, `--regrow=${region(folder)}`, ...only];
    const changes = loosening(map, (more) => firstChanges(map, area, folder, flags.concat(more)));
    map.macro(title, () => changes.forEach((change) => change()));
    last = { original, result: saveCopy(map, folder) };
  });
}

/**
 * Tries `work` with further flags while it is impossible, and otherwise fails as it did at first.
 * An erased part often held the only example of how its surroundings go on. The saved file may
 * still have it, and rules about pairs of tiles need fewer examples.
 * @template T
 * @param {TileMap} map
 * @param {(flags: string[]) => T} work
 * @returns {T}
 */
function loosening(map, work) {
  const saved = map.fileName && map.modified && !sampleOf(map) ? [[map.fileName]] : [];
  /** @type {Failure | undefined} */
  let first;
  for (const flags of [[], ...saved, ["-n", "pairs"]]) {
    try {
      return work(flags);
    } catch (error) {
      if (!(error instanceof Failure) || !(first || error.isImpossible)) throw error;
      first = first || error;
    }
  }
  throw first;
}

/**
 * The flags that let only these layers change, and none that is locked.
 * @param {TileMap} map
 * @param {readonly Layer[]} layers
 */
function layerFlags(map, layers) {
  // The command refuses the name of a layer on which its sample has nothing.
  const hasSample = Boolean(sampleOf(map));
  const isUsed = (/** @type {Layer} */ layer) =>
    hasSample || layer.isTileLayer || /** @type {ObjectGroup} */ (layer).objectCount > 0;
  const free = new Set(leavesOf(layers).filter((layer) => isUsed(layer) && !isLocked(layer)));
  if (free.size === 0) throw new Failure("Select a layer that is not locked or empty.");
  const isAll = free.size === leavesOf(map.layers).filter(isUsed).length;
  return isAll ? [] : Array.from(free, (layer) => `--only-layer=${pathOf(layer)}`);
}

/**
 * Tries seeds until a result differs from the map.
 * @param {TileMap} map
 * @param {rect} area
 * @param {string} folder
 * @param {string[]} flags
 */
function firstChanges(map, area, folder, flags) {
  for (let tries = 1; ; tries++) {
    const { result, warnings } = resultOf(folder, flags);
    const changes = changesBetween(map, result, area, folder);
    if (changes.length > 0) return changes;
    if (tries === MAX_TRIES) throw new Failure(["Nothing changed.", ...warnings].join("\n\n"));
  }
}

/**
 * Runs the command, and passes its warnings on to Tiled's console.
 * @param {string} folder
 * @param {string[]} flags
 * @returns {{ result: TileMap, warnings: string[] }}
 */
function resultOf(folder, flags) {
  const warnings = generate(folder, [...flags, "--output=result.tmx"]);
  warnings.forEach((warning) => tiled.log(`wavetile: ${warning}`));
  return { result: format("tmx").read(FileInfo.joinPaths(folder, "result.tmx")), warnings };
}

/**
 * @param {TileMap} map
 * @param {string} folder
 * @returns {string} The copy's text.
 */
function saveCopy(map, folder) {
  const path = FileInfo.joinPaths(folder, COPY);
  format("tmx").write(map, path);
  return readText(path);
}

/**
 * @param {TileMap} map
 * @returns {string} The absolute path of the map that its property names, or nothing.
 */
function sampleOf(map) {
  const value = /** @type {FilePath | undefined} */ (map.property(SAMPLE_PROPERTY));
  if (!value) return "";
  const url = String(value.url);
  if (!url.startsWith("file:")) {
    throw new Failure(`The property "${SAMPLE_PROPERTY}" must have the type file, and name a map.`);
  }
  // On Windows the path is a drive after one more slash, or a host after two.
  return decodeURIComponent(url.replace(/^file:(\/\/(\/(?=\w:)|(?=\/)))?/, ""));
}

/**
 * A table with 1 for a selected cell, and 0 for any other.
 * @param {region} selection
 * @param {TileMap} map
 */
function maskOf(selection, map) {
  const rows = Array.from({ length: map.height }, () => Array(map.width).fill(0));
  for (const { x, y, width, height } of selection.rects) {
    rows.slice(y, y + height).forEach((row) => row.fill(1, x, x + width));
  }
  return rows.map((row) => `${row.join()}\n`).join("");
}
