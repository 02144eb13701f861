// Runs inside Tiled, uses the actions as a user does, and prints how each scenario ended.

import { generate, seeds } from "../lib/command.mjs";
import { dialogs } from "../lib/dialogs.mjs";
import { format, inTemporaryFolder, readText, writeText } from "../lib/files.mjs";

const MAPS = FileInfo.joinPaths(new Process().getEnv("HOME"), "maps");
const BOX = Qt.rect(8, 8, 14, 12);
/** Tiles of the meadow, by their ids. */
const [WATER, GRASS] = [10, 24];

/** @type {string[]} */
let alerts = [];
/** @type {string[]} */
let answers = [];

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string} what
 */
function equal(actual, expected, what) {
  const [a, b] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (a !== b) throw new Error(`${what}: ${a.slice(0, 600)} is not ${b.slice(0, 600)}`);
}

/**
 * @param {boolean} holds
 * @param {string} what
 */
function assert(holds, what) {
  equal(holds, true, what);
}

/** @param {string} action */
function use(action) {
  tiled.trigger(action);
  equal(alerts, [], "messages");
}

/**
 * @param {string} action
 * @param {RegExp} message
 */
function fails(action, message) {
  tiled.trigger(action);
  const shown = alerts.splice(0).join();
  assert(message.test(shown), shown);
}

/**
 * @typedef {{ id: number, x: number, y: number, gid?: number, template?: string, properties?: { value: number }[] }} SavedObject
 * @typedef {{ data: number[], objects: SavedObject[] }} SavedLayer
 */

/**
 * The map as Tiled would save it.
 * @param {TileMap} map
 */
function saved(map) {
  const path = FileInfo.joinPaths(MAPS, "saved.json");
  format("json").write(map, path);
  /** @type {{ layers: [SavedLayer, SavedLayer, SavedLayer], tilesets: unknown[] }} */
  const { layers, tilesets } = JSON.parse(readText(path));
  return { layers, tilesets };
}

/**
 * The cells in which two layers of the meadow differ.
 * @param {SavedLayer} before
 * @param {SavedLayer} after
 */
function changed(before, after) {
  const cells = before.data.map((_, at) => Qt.point(at % 30, Math.floor(at / 30)));
  return cells.filter((_, at) => before.data[at] !== after.data[at]);
}

/**
 * @param {TileMap} map
 * @param {number} index Of a layer.
 * @param {rect} box
 * @param {number | null} id
 */
function paint(map, index, box, id) {
  const edit = /** @type {TileLayer} */ (map.layerAt(index)).edit();
  const tile = id === null ? null : /** @type {Tileset} */ (map.tilesets[0]).tile(id);
  for (let at = 0; at < box.width * box.height; at++) {
    edit.setTile(box.x + (at % box.width), box.y + Math.floor(at / box.width), tile);
  }
  edit.apply();
}

/** @param {TileMap} map */
function assertLegal(map) {
  format("tmx").write(map, FileInfo.joinPaths(MAPS, "checked.tmx"));
  const check = new Process();
  check.workingDirectory = MAPS;
  const code = check.exec(
    check.getEnv("WAVETILE"),
    ["check", "checked.tmx", "--against", "meadow.tmx"],
    false
  );
  equal(code, 0, check.readStdOut());
}

/** The meadow with its tile set embedded, and a signpost on every third cell of plain grass. */
function withObjects() {
  const { layers } = saved(format("tmx").read(FileInfo.joinPaths(MAPS, "meadow.tmx")));
  const objects = layers[0].data.map((gid, at) => {
    if (gid !== GRASS + 1 || layers[1].data[at] || at % 7 !== 0) return "";
    const place = `x="${16 * (at % 30)}" y="${16 * Math.floor(at / 30) + 16}"`;
    const look = at % 2 ? 'template="sign.tx"' : 'gid="40" width="16" height="16"';
    const link = '<property name="leads to" type="object" value="1000"/>';
    return `<object id="${at + 1}" ${look} ${place}><properties>${link}</properties></object>`;
  });
  const tileset = readText(FileInfo.joinPaths(MAPS, "meadow.tsx")).replace(
    /^[^]*?<tileset/,
    '<tileset firstgid="1"'
  );
  const group = `<objectgroup id="3" name="Signs">${objects.join("")}<object id="1000" name="home" x="8" y="8"/></objectgroup>`;
  writeText(
    FileInfo.joinPaths(MAPS, "sign.tx"),
    '<template><object type="sign"><point/></object></template>'
  );
  return readText(FileInfo.joinPaths(MAPS, "meadow.tmx"))
    .replace(/<tileset[^>]*>/, () => tileset)
    .replace('nextlayerid="3" nextobjectid="1"', 'nextlayerid="4" nextobjectid="1001"')
    .replace("</map>", `${group}</map>`);
}

/** The meadow, with a property that names the original as its sample. */
function withSample() {
  const property = '<property name="wavetile sample" type="file" value="meadow.tmx"/>';
  const text = readText(FileInfo.joinPaths(MAPS, "meadow.tmx"));
  return text.replace("<tileset", `<properties>${property}</properties><tileset`);
}

/** @type {[string, (map: TileMap) => void, (() => string)?][]} Each may have a map of its own. */
const SCENARIOS = [
  [
    "asks once where the command is, and keeps only an answer that works",
    (map) => {
      map.selectedArea.set(BOX);
      answers = ["/no/such/program", `"${new Process().getEnv("WAVETILE")}"`];
      fails("WavetileRegrow", /Cannot start \/no\/such\/program/);
      use("WavetileRegrow");
      inTemporaryFolder((folder) => generate(folder, [`${MAPS}/dungeon.txt`, "-s8", "-oa.txt"]));
    },
  ],
  [
    "regrows only the selection, as one step of undo, and anew each time",
    (map) => {
      const before = saved(map);
      map.selectedArea.set(Qt.rect(2, 0, 28, 22));
      map.selectedArea.subtract(Qt.rect(2, 0, 9, 7));
      use("WavetileRegrow");
      const first = saved(map);
      const cells = changed(before.layers[0], first.layers[0]).concat(
        changed(before.layers[1], first.layers[1])
      );
      const selection = map.selectedArea.get();
      assert(cells.length > 0 && cells.every(({ x, y }) => selection.contains(x, y)), "the cells");
      assertLegal(map);
      use("WavetileRegrow");
      assert(JSON.stringify(saved(map)) !== JSON.stringify(first), "another result");
      map.undo();
      equal(saved(map), first, "one undo");
      map.undo();
      equal(saved(map), before, "two");
      map.redo();
      equal(saved(map), first, "redo");
    },
  ],
  [
    "leaves layers that are not selected, or are locked",
    (map) => {
      const before = saved(map);
      map.selectedArea.set(Qt.rect(0, 0, 30, 27));
      map.selectedLayers = [map.layerAt(1)];
      use("WavetileRegrowLayers");
      map.layerAt(0).locked = true;
      use("WavetileRegrow");
      equal(saved(map).layers[0].data, before.layers[0].data, "the ground");
      assert(changed(before.layers[1], saved(map).layers[1]).length > 0, "the props");
      map.selectedLayers = [map.layerAt(0)];
      fails("WavetileRegrowLayers", /not locked/);
    },
  ],
  [
    "fills cells that were erased and not saved",
    (map) => {
      const hole = Qt.rect(8, 1, 5, 4);
      [0, 1].forEach((index) => paint(map, index, hole, null));
      const before = saved(map);
      use("WavetileFill");
      equal(changed(before.layers[0], saved(map).layers[0]).length, 20, "the filled cells");
      assertLegal(map);
      fails("WavetileFill", /Nothing changed/);
      map.undo();
      equal(saved(map), before, "undo");
    },
  ],
  [
    "fills cells whose example is lost for good, by looser rules",
    (map) => {
      [0, 1].forEach((index) => paint(map, index, Qt.rect(8, 3, 5, 4), null));
      format("tmx").write(map, map.fileName);
      use("WavetileFill");
      assert(!saved(map).layers[0].data.includes(0), "the ground");
    },
  ],
  [
    "replaces only the objects in the selection, with their templates and links",
    (map) => {
      const before = saved(map);
      map.selectedArea.set(Qt.rect(4, 4, 26, 23));
      use("WavetileRegrow");
      const after = saved(map);
      const [old, objects] = [before.layers[2].objects, after.layers[2].objects];
      const isOutside = (/** @type {SavedObject} */ { x, y }) => x < 48 || y < 48;
      equal(objects.filter(isOutside), old.filter(isOutside), "the objects outside");
      const added = objects.filter(({ id }) => id > 1000);
      assert(
        added.some((it) => it.template === "sign.tx") && added.some((it) => it.gid === 40),
        "new ones"
      );
      assert(
        added.every(({ properties = [] }) => properties.some((it) => it.value === 1000)),
        "links"
      );
      equal(after.tilesets, before.tilesets, "the tile sets");
      const next = new MapObject();
      /** @type {ObjectGroup} */ (map.layerAt(2)).addObject(next);
      assert(
        objects.every(({ id }) => id < next.id),
        "the next id"
      );
      map.undo();
      map.undo();
      equal(saved(map), before, "undo");
      map.redo();
      equal(saved(map), after, "redo");
    },
    withObjects,
  ],
  [
    "shows a failure, and selects its cell",
    (map) => {
      // In the sample, water never comes so near to plain grass.
      paint(map, 0, Qt.rect(0, 0, 30, 27), GRASS);
      paint(map, 0, Qt.rect(12, 0, 18, 27), WATER);
      paint(map, 1, Qt.rect(0, 0, 30, 27), null);
      paint(map, 0, Qt.rect(12, 9, 1, 1), null);
      const before = saved(map);
      fails("WavetileFill", /1[123],(8|9|10)/);
      const { x, y, width, height } = map.selectedArea.boundingRect;
      assert(width * height === 1 && Math.abs(x - 12) <= 1 && Math.abs(y - 9) <= 1, "the cell");
      equal(saved(map), before, "the map");
    },
    withSample,
  ],
  [
    "opens a larger map",
    (map) => {
      answers = ["many", "40x30"];
      fails("WavetileLarger", /many/);
      use("WavetileLarger");
      const larger = /** @type {TileMap} */ (tiled.activeAsset);
      equal(
        [larger.width, larger.height, larger.fileName, map.modified],
        [40, 30, map.fileName.replace(/\.tmx$/, "-2.tmx"), false],
        "it"
      );
      assertLegal(larger);
      larger.selectedArea.set(Qt.rect(5, 5, 30, 20));
      use("WavetileRegrow");
    },
  ],
];

function runAll() {
  tiled.activeAssetChanged.disconnect(runAll);
  dialogs.alert = (text) => void alerts.push(text);
  dialogs.prompt = (label) => answers.shift() || `unexpected question: ${label}`;
  SCENARIOS.forEach(([name, scenario, text], index) => {
    const path = FileInfo.joinPaths(MAPS, `-${index} "a".tmx`);
    let failure;
    try {
      writeText(path, text ? text() : readText(FileInfo.joinPaths(MAPS, "meadow.tmx")));
      alerts = [];
      let seed = 0;
      seeds.next = () => ++seed;
      scenario(/** @type {TileMap} */ (tiled.open(path)));
    } catch (error) {
      failure = error instanceof Error ? `${error.message}\n${error.stack}` : JSON.stringify(error);
    }
    console.warn(`scenario ${JSON.stringify({ name, failure })}`);
  });
  console.warn("scenarios ended");
}

tiled.activeAssetChanged.connect(runAll);
