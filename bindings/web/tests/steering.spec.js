import { readFileSync } from "node:fs";

import { BLACK, changes, CHESS, isNear, WHITE } from "./support/pictures.js";
import {
  expect,
  FLOOR,
  lay,
  MAIN_PATH,
  MEADOW,
  REALM,
  ROOMS,
  samples,
  test,
  WALL,
} from "./support/playground.js";

test("what is painted stays, whatever the seed", MAIN_PATH, async ({ playground }) => {
  await playground.open(ROOMS, samples("rooms.png"));
  const free = await playground.result();
  await playground.steerWith("Keep", FLOOR);
  await playground.output.drag([10, 10], [30, 10]);
  for (const seed of [6, 7, 5]) {
    await playground.set("Seed", seed);
    expect((await playground.result())[10].slice(10, 31)).toEqual(Array(21).fill(FLOOR));
  }
  await playground.steerWith("Unmark");
  await playground.output.drag([10, 10], [30, 10]);
  expect(await playground.result()).toEqual(free);
});

test("a part is kept as it is while the rest changes", async ({ playground }) => {
  await playground.open(ROOMS, samples("rooms.png"));
  const before = await playground.result();
  await playground.steerWith("Keep", "What is there");
  await playground.field("Brush").fill("13");
  await playground.output.drag([20, 15]);
  expect(await playground.result()).toEqual(before);
  await playground.set("Seed", 9);
  const changed = changes(before, await playground.result());
  expect(changed.length).toBeGreaterThan(100);
  expect(changed.filter((cell) => isNear(cell, [20, 15], 6))).toEqual([]);
});

test("the output follows a sketch", async ({ playground }) => {
  await playground.open({ samples: "rooms.png", size: "64x48", seed: 5 }, samples("rooms.png"));
  const wallShare = async () => {
    const cells = (await playground.result()).slice(12, 36).flatMap((row) => row.slice(8, 24));
    return cells.filter((color) => color === WALL).length / cells.length;
  };
  const before = await wallShare();
  await playground.steerWith("Sketch", WALL);
  await playground.field("Brush").fill("25");
  await playground.output.drag([16, 12], [16, 36]);
  await playground.steerWith("Move");
  expect(await wallShare()).toBeGreaterThan(Math.max(0.8, before));
  await playground.press("Clear all marks");
  expect(await wallShare()).toBe(before);
});

test("a mark lands on the hexagon under the pointer", async ({ playground }) => {
  await playground.open({ samples: "realm.tmx", size: "20x12", seed: 1 }, REALM);
  await playground.steerWith("Keep", "1");
  // Columns are 12 pixels apart and rows 14, odd columns stand 7 lower, and the picture is 244x175.
  const pixel = (x, y) => [(x * 20) / 244 - 0.5, (y * 12) / 175 - 0.5];
  await playground.output.drag(pixel(12 * 3 + 8, 14 * 2 + 18));
  await playground.output.drag(pixel(12 * 14 + 8, 14 * 9 + 3));
  await playground.settle();
  const folder = lay((await playground.download("Job and its files")).bytes);
  expect(readFileSync(`${folder}/job.toml`, "utf8")).toContain('["3,2=1", "14,9=1"]');
});

test("a mark holds anywhere in an endless world", async ({ playground }) => {
  await playground.open(ROOMS, samples("rooms.png"));
  await playground.field("Endless").check();
  await playground.settle();
  await playground.steerWith("Keep", FLOOR);
  await playground.output.drag([-6, -3], [6, -3]);
  await playground.settle();
  await playground.steerWith("Move");
  expect(await playground.output.read(13, 1, [-6, -3])).toEqual([Array(13).fill(FLOOR)]);
});

const REDONE = {
  "a picture": [ROOMS, samples("rooms.png")],
  "a text map": [{ samples: "dungeon.txt" }, samples("maps/dungeon.txt")],
  "a text map with ? as a tile": [
    { samples: "dungeon.txt" },
    { "dungeon.txt": String(samples("maps/dungeon.txt")["dungeon.txt"]).replaceAll(".", "?") },
  ],
  "a Tiled map": [{ samples: "meadow.tmx" }, MEADOW],
  "a tile set with levels": [
    { tiles: "terrain.json" },
    samples("tilesets/terrain/terrain.json", "tilesets/terrain/terrain.png"),
  ],
};
for (const [name, [job, files]] of Object.entries(REDONE)) {
  test(`the regrow brush changes only its part of ${name}`, async ({ playground }) => {
    await playground.open({ ...job, size: "48x32", seed: 5 }, files);
    const before = await playground.result();
    await playground.steerWith("Regrow");
    await playground.field("Brush").fill("25");
    await playground.output.drag([20, 15]);
    const changed = changes(before, await playground.result());
    await expect(playground.problem).toBeHidden();
    await expect(playground.page.locator("#warnings")).toBeHidden();
    expect(changed.length).toBeGreaterThan(0);
    // The terrain's trees are drawn over the cells behind them.
    const reach = job.tiles ? 16 : 12.5;
    expect(changed.filter((cell) => !isNear(cell, [20, 15], reach))).toEqual([]);
  });
}

const BOARD = { samples: "chess.png", n: 2, size: "12x12", seed: 1 };

test("a clash is marked and explained over the last good result", async ({ playground }) => {
  await playground.open(BOARD, { "chess.png": CHESS });
  await playground.steerWith("Keep", WHITE);
  await playground.output.drag([2, 2]);
  const good = await playground.result();
  await playground.output.drag([3, 2]);

  await expect(playground.problem).toContainText("That cannot be done");
  await expect(playground.problem).toContainText(/mark of +at 3,2/i);
  await expect(playground.problem.getByRole("img", { name: WHITE }).first()).toBeVisible();
  await expect(playground.problem).not.toContainText(/--|#/);
  const [card, view] = [
    await playground.problem.boundingBox(),
    await playground.output.element.boundingBox(),
  ];
  expect(card.y).toBeGreaterThanOrEqual(view.y + view.height);
  await playground.steerWith("Move");
  expect((await playground.result()).slice(6)).toEqual(good.slice(6));
  const [x, y] = await playground.output.middleOf([0xff, 0x4d, 0x5e]);
  expect(isNear([x, y], [3, 2.5], 1.5), `the ring is around ${x},${y}`).toBe(true);

  await playground.press("Remove the marks at fault");
  await expect(playground.problem).toBeHidden();
});

test("a remedy's button applies it", async ({ playground, page }) => {
  await playground.open({ ...BOARD, periodic: true }, { "chess.png": CHESS });
  await playground.set("Width", 11);
  await expect(playground.status).toHaveText("Showing the last good result");
  await page.reload();
  await expect(playground.status).toHaveText("Showing the last good result");
  await playground.press("Turn off Wrapping");
  await expect(playground.field("Wrapping")).toHaveValue("");
  const [row] = await playground.result();
  expect(row.slice(9).sort()).toEqual([BLACK, WHITE]);
});

test("one press removes a whole stroke that clashes, and spares the earlier one", async ({
  playground,
}) => {
  await playground.open({ samples: "coast.png", size: "48x32", seed: 2 }, samples("coast.png"));
  const [SEA, FOREST] = ["#1f5a94", "#1f5c40"];
  await playground.steerWith("Keep", SEA);
  await playground.output.drag([8, 10], [38, 10]);
  await playground.settle();
  await playground.steerWith("Keep", FOREST);
  await playground.output.drag([8, 11], [38, 11]);
  await expect(playground.problem.locator("#problem-actions")).toHaveAttribute(
    "aria-busy",
    "false",
  );
  await expect(playground.problem.getByRole("button")).toHaveText([
    "Remove the marks at fault",
    "Take the last change back",
  ]);
  await playground.press("Remove the marks at fault");
  await expect(playground.problem).toBeHidden();
  await playground.steerWith("Move");
  expect((await playground.result())[10].slice(8, 39)).toEqual(Array(31).fill(SEA));
});

test("a remedy that would fail again is not offered", async ({ playground }) => {
  await playground.open(
    { ...BOARD, size: "11x12", periodic: true, border: WHITE },
    { "chess.png": CHESS },
  );
  await expect(playground.problem.locator("#problem-actions")).toHaveAttribute(
    "aria-busy",
    "false",
  );
  await expect(playground.problem.getByRole("button")).toHaveText(["Go back to start"]);
});

test("a regrow that changes nothing says so", async ({ playground }) => {
  await playground.open(BOARD, { "chess.png": CHESS });
  await playground.steerWith("Regrow");
  await playground.output.drag([5, 5]);
  await expect(playground.notice).toContainText("Nothing else fits there");
});

test("a kept tile of a set with levels lies bare", async ({ playground }) => {
  const files = samples("tilesets/terrain/terrain.json", "tilesets/terrain/terrain.png");
  await playground.open({ tiles: "terrain.json", size: "24x16", seed: 22 }, files);
  await expect(playground.field("no_grass")).toHaveCount(0);
  await playground.steerWith("Keep", "dirt");
  await playground.output.drag([2, 8], [21, 8]);
  const { cells } = JSON.parse((await playground.download("JSON")).bytes);
  const { tiles } = JSON.parse(files["terrain.json"]);
  const isAir = (name) => tiles.some(({ id, air }) => air && name.startsWith(id));
  const shown = cells.flatMap((level) => level[8].slice(2, 22)).filter((name) => !isAir(name));
  expect(shown).toEqual(Array(20).fill("dirt"));
});

test("a clash in an endless world shows over that world", async ({ playground }) => {
  await playground.open(BOARD, { "chess.png": CHESS });
  await playground.field("Endless").check();
  await playground.settle();
  await playground.output.drag([14, 6], [-2, 6]);
  await playground.settle();
  const before = await playground.output.read(4, 1, [20, 1]);
  await playground.steerWith("Keep", WHITE);
  await playground.output.drag([21, 8], [22, 8]);
  await expect(playground.status).toHaveText("Showing the last good result");
  await playground.settle();
  expect(await playground.output.read(4, 1, [20, 1])).toEqual(before);
  expect(isNear(await playground.output.middleOf([0xff, 0x4d, 0x5e]), [22, 8.5], 1.5)).toBe(true);
  await playground.press("Remove the marks at fault");
  await expect(playground.problem).toBeHidden();
});
