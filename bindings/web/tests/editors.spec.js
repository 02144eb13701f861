// The files of Tiled, LDtk and Aseprite.

import { readFileSync } from "node:fs";

import { asepriteOf, BLACK, changes, CHESS, colorsOf, pngOf, rowsOf } from "./support/pictures.js";
import { expect, lay, samples, test } from "./support/playground.js";
import { command } from "./support/programs.js";

const CRYPT = samples("ldtk/crypt.ldtk", "ldtk/crypt-tiles.png");

test("a map's objects are drawn, and stay through a regrow elsewhere", async ({ playground }) => {
  const [GRASS, SAND, CHEST] = ["#00ff00", "#ffff00", "#ff0000"];
  const row = [GRASS, SAND, CHEST].flatMap((color) => Array(4).fill(color));
  const chest = (id, x, y) => `<object id="${id}" gid="3" x="${x}" y="${y}" width="4" height="4"/>`;
  // No cell has the chest's tile, so its colour can only come from an object.
  const map = `<map orientation="orthogonal" width="6" height="4" tilewidth="4" tileheight="4">
    <tileset firstgid="1" name="art" tilewidth="4" tileheight="4" tilecount="3" columns="3">
    <image source="art.png" width="12" height="4"/></tileset>
    <layer name="Ground" width="6" height="4"><data encoding="csv">
    1,1,2,1,1,1,1,2,2,1,1,2,1,1,1,1,2,2,2,1,1,1,1,1</data></layer>
    <objectgroup name="Things">${chest(1, 4, 12)}${chest(2, 16, 8)}</objectgroup></map>`;
  const files = { "camp.tmx": map, "art.png": pngOf(Array(4).fill(row)) };
  await playground.open({ samples: "camp.tmx", n: 1, size: "32x20" }, files);
  const before = await playground.result();
  expect(colorsOf(before)).toContain(CHEST);
  expect(colorsOf(await playground.sample.read(24, 16))).toContain(CHEST);

  await playground.steerWith("Regrow");
  await playground.output.drag([4, 4]);
  await playground.steerWith("Move");
  const after = await playground.result();
  expect(changes(before, after).filter(([x]) => x > 12)).toEqual([]);
  const folder = lay((await playground.download("TMX")).bytes);
  const objects = readFileSync(`${folder}/camp-output.tmx`, "utf8").match(/<object /g);
  expect(objects).toHaveLength(after.flat().filter((color) => color === CHEST).length);
});

test("an LDtk project grows a level, which is regrown and downloaded", async ({ playground }) => {
  await playground.pick(CRYPT);
  await playground.showing("crypt.ldtk");
  await playground.set("Width", 40);
  await playground.set("Height", 24);
  const before = await playground.result();
  await playground.steerWith("Regrow");
  await playground.field("Brush").fill("21");
  await playground.output.drag([11, 12]);
  await playground.steerWith("Move");
  const changed = changes(before, await playground.result());
  await expect(playground.problem).toBeHidden();
  expect(changed.length).toBeGreaterThan(0);
  expect(changed.filter(([x]) => x > 27)).toEqual([]);

  const levelsIn = (text) => JSON.parse(text).levels;
  const download = lay((await playground.download("LDTK")).bytes, "map");
  const job = lay((await playground.download("Job and its files")).bytes, "job");
  command(job, "run", "job.toml");
  for (const folder of [download, job]) {
    const levels = levelsIn(readFileSync(`${folder}/crypt-output.ldtk`));
    expect(levels).toHaveLength(levelsIn(CRYPT["crypt.ldtk"]).length + 1);
    const flags = ["crypt-output.ldtk", "--against", "crypt.ldtk", "--json"];
    expect(JSON.parse(command(folder, "check", ...flags)).status).toBe("ok");
  }
});

test("an Aseprite file opens in the pixel editor", async ({ playground }) => {
  const rows = rowsOf(CHESS);
  await playground.pick({ "board.aseprite": asepriteOf(rows) });
  await playground.showing("board.aseprite");
  expect(await playground.sample.read(4, 4)).toEqual(rows);
  expect(colorsOf(await playground.result())).toEqual(colorsOf(rows));

  await playground.choose("Colour", BLACK);
  await playground.sample.drag([1, 0]);
  await playground.showing("board.png");
  expect(changes(rows, await playground.sample.read(4, 4))).toEqual([[1, 0]]);
});
