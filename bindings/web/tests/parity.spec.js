// The browser and the command give the same cells.

import { readFileSync } from "node:fs";

import { changes } from "./support/pictures.js";
import {
  expect,
  FLOOR,
  lay,
  MAIN_PATH,
  MEADOW,
  REALM,
  samples,
  test,
  WALL,
} from "./support/playground.js";
import { command } from "./support/programs.js";

const tileSet = (name, extension) =>
  samples(`tilesets/${name}/${name}.${extension}`, `tilesets/${name}/${name}.png`);

const JOBS = {
  "a wrapping picture": [
    { samples: "village.png", size: 64, periodic: true },
    samples("village.png"),
  ],
  "many blocks": [{ samples: "maze.png", size: "300x200" }, samples("maze.png")],
  "a refined mix": [{ samples: "coast.png", size: 48, refine: 2 }, samples("coast.png")],
  "ground, and the classic choice": [
    { samples: "skyline.png", size: "64x40", ground: true, anchor: "top", classic: true },
    samples("skyline.png"),
  ],
  "connected rooms": [
    { samples: "rooms.png", size: 48, border: WALL, connect: FLOOR, pin: `9,9=${FLOOR}` },
    samples("rooms.png"),
  ],
  "a far chunk": [{ samples: "caves.png", size: 40, chunk: "-5000000000,7" }, samples("caves.png")],
  "shaded art": [{ samples: "lava.png", size: 80, periodic: true }, samples("shaded/lava.png")],
  "a brick wall": [{ samples: "wall.png", size: 96, periodic: true }, samples("photos/wall.png")],
  "a sketch": [
    { samples: "coast.png", size: 64, sketch: "sketch.png", likeness: 2 },
    samples("coast.png", "steering/sketch.png"),
  ],
  hexagons: [{ samples: "realm.tmx", size: 24 }, REALM],
  "a text map": [{ samples: "dungeon.txt", size: "60x24" }, samples("maps/dungeon.txt")],
  "a Tiled map": [{ samples: "meadow.tmx", size: 32 }, MEADOW],
  "a town": [
    { samples: "town.tmx", size: 48 },
    samples("maps/town.tmx", "maps/town.tsx", "maps/town-tiles.png"),
  ],
  "a platform level": [{ samples: "level.txt", size: "64x12" }, samples("maps/level.txt")],
  "a sliced mock-up": [
    { samples: "castle-mockup.png", "tile-size": 8, size: 32 },
    samples("maps/castle-mockup.png"),
  ],
  "a tile set": [{ tiles: "pipes.toml", size: 24, periodic: true }, tileSet("pipes", "toml")],
  "a tile set with levels": [{ tiles: "terrain.json", size: 32 }, tileSet("terrain", "json")],
};

// One page takes all jobs, because starting it costs more than most of them.
test("each kind of job gives the command's cells", MAIN_PATH, async ({ playground }) => {
  test.slow();
  for (const [index, [name, [keys, files]]] of Object.entries(JOBS).entries()) {
    await test.step(name, async () => {
      const job = { ...keys, seed: String(BigInt.asUintN(64, 23n ** BigInt(index))) };
      const folder = lay({ ...files, "job.json": JSON.stringify(job) }, name);
      command(folder, "run", "job.json", "-o", "cells.json");
      await playground.open(job, files);
      await expect(playground.problem).toBeHidden();
      const { cells } = JSON.parse((await playground.download("JSON")).bytes);
      expect(new Set(cells.flat(2)).size).toBeGreaterThan(1);
      const wanted = JSON.parse(readFileSync(`${folder}/cells.json`)).cells;
      expect(cells.flat(2)).toHaveLength(wanted.flat(2).length);
      expect(changes(wanted.flat(), cells.flat()).length, "cells that differ").toBe(0);
    });
  }
});
