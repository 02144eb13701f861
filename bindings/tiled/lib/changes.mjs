// Finds how the command's result differs from the open map, and makes just those changes.

import { format, readText } from "./files.mjs";
import { leavesOf } from "./layers.mjs";

/** @typedef {() => void} Change */
/** @typedef {{ objects?: { id: number }[], layers?: Saved[], nextobjectid?: number }} Saved */
/** @typedef {{ texts: Map<number, string>, nextId: number }} SavedObjects */

/**
 * Returns the changes that turn `map` into `result`, whose tiles differ only inside `area`.
 * @param {TileMap} map
 * @param {TileMap} result
 * @param {rect} area
 * @param {string} folder
 * @returns {Change[]}
 */
export function changesBetween(map, result, area, folder) {
  const [layers, newLayers] = [leavesOf(map.layers), leavesOf(result.layers)];
  const [before, after] = [savedObjects(map, folder), savedObjects(result, folder)];
  const tilesets = new Tilesets(map, result);
  /** @type {Change[]} */
  const changes = [];
  layers.forEach((layer, index) => {
    const other = newLayers[index];
    if (layers.length !== newLayers.length || !other || other.name !== layer.name) {
      throw new Error(`wavetile's result has other layers than the map, at ${layer.name}`);
    }
    if (layer.isTileLayer) {
      const pair = /** @type {[TileLayer, TileLayer]} */ ([layer, other]);
      changes.push(...tileChanges(pair, area, tilesets));
    } else {
      const pair = /** @type {[ObjectGroup, ObjectGroup]} */ ([layer, other]);
      changes.push(...objectChanges(pair, before, after, tilesets));
    }
  });
  const objectLayer = /** @type {ObjectGroup | undefined} */ (
    layers.find((it) => it.isObjectLayer)
  );
  if (objectLayer && changes.length > 0) {
    changes.unshift(() => reserveIds(objectLayer, after.nextId - before.nextId));
  }
  return changes;
}

/** Leads from the result's tiles to the map's. Reading the result has copied any embedded tile set. */
class Tilesets {
  /**
   * @param {TileMap} map
   * @param {TileMap} result
   */
  constructor(map, result) {
    this.map = map;
    const own = map.tilesets;
    // The command keeps the map's tile sets in their order, and puts a sample's others after them.
    this.own = new Map(result.tilesets.map((set, index) => [set, own[index] || set]));
  }

  /** @param {Tile | null} tile */
  find(tile) {
    const set = tile && this.own.get(tile.tileset);
    return tile && set ? set.tile(tile.id) : tile;
  }

  /** @param {Tile | null} tile */
  include(tile) {
    if (tile) this.map.addTileset(tile.tileset);
  }
}

/**
 * @param {[TileLayer, TileLayer]} layers The map's and the result's.
 * @param {rect} area
 * @param {Tilesets} tilesets
 * @returns {Change[]}
 */
function tileChanges([layer, other], area, tilesets) {
  /** @type {[number, number, Tile | null, number][]} */
  const cells = [];
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = area.x; x < area.x + area.width; x++) {
      const [tile, flags] = [tilesets.find(other.tileAt(x, y)), other.flagsAt(x, y)];
      const isSame = tile === layer.tileAt(x, y) && (!tile || flags === layer.flagsAt(x, y));
      if (!isSame) cells.push([x, y, tile, flags]);
    }
  }
  const paint = () => {
    const edit = layer.edit();
    for (const [x, y, tile, flags] of cells) {
      tilesets.include(tile);
      edit.setTile(x, y, tile, flags);
    }
    edit.apply();
  };
  return cells.length > 0 ? [paint] : [];
}

/**
 * Each object as Tiled would save it, since scripts cannot see all of one, such as its template.
 * @param {TileMap} map
 * @param {string} folder
 * @returns {SavedObjects}
 */
function savedObjects(map, folder) {
  const path = FileInfo.joinPaths(folder, "objects.json");
  format("json").write(map, path);
  /** @type {Saved} */
  const saved = JSON.parse(readText(path));
  /** @type {Map<number, string>} */
  const texts = new Map();
  /** @param {Saved} part */
  const collect = ({ objects = [], layers = [] }) => {
    objects.forEach((object) => texts.set(object.id, JSON.stringify(object)));
    layers.forEach(collect);
  };
  collect(saved);
  return { texts, nextId: saved.nextobjectid || 1 };
}

/**
 * @param {[ObjectGroup, ObjectGroup]} layers The map's and the result's.
 * @param {SavedObjects} before
 * @param {SavedObjects} after
 * @param {Tilesets} tilesets
 * @returns {Change[]}
 */
function objectChanges([layer, other], before, after, tilesets) {
  /** @param {MapObject} object */
  const differs = ({ id }) => before.texts.get(id) !== after.texts.get(id);
  const changes = layer.objects.filter(differs).map((object) => () => layer.removeObject(object));
  other.objects.forEach((object, index) => {
    if (!differs(object)) return;
    changes.push(() => {
      // Moving the object itself keeps its template, its id and the types of its properties.
      other.removeObject(object);
      const tile = tilesets.find(object.tile);
      if (tile !== object.tile) object.tile = tile;
      tilesets.include(tile);
      layer.insertObjectAt(Math.min(index, layer.objectCount), object);
    });
  });
  return changes;
}

/**
 * Uses up the map's next ids, which Tiled would otherwise give out again: it does not count the
 * ids that moved objects bring, and a script cannot set the counter.
 * @param {ObjectGroup} layer
 * @param {number} count
 */
function reserveIds(layer, count) {
  for (let used = 0; used < count; used++) {
    layer.addObject(new MapObject());
    layer.removeObjectAt(layer.objectCount - 1);
  }
}
