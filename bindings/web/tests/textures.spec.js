// Materials, and the buttons that regrow the sample itself.

import { readFileSync } from "node:fs";

import { unzipSync } from "fflate";

import { changes, colorsOf, isNear, photo, pngOf, rowsOf } from "./support/pictures.js";
import { expect, lay, MAIN_PATH, samples, test } from "./support/playground.js";
import { command } from "./support/programs.js";

const MATERIAL = samples("photos/wall.png", "photos/wall-normal.png", "photos/wall-height.png");
const SIDE = 48;
const PHOTO = photo(SIDE, SIDE);

async function openPhoto(playground, bytes = PHOTO) {
  await playground.pick({ "photo.png": bytes });
  await playground.showing("photo.png");
}

async function make(playground, mode) {
  await playground.choose("What to make", mode);
  await playground.settle();
  await expect(playground.problem).toBeHidden();
}

test("a material repeats under a light, and downloads whole", MAIN_PATH, async ({ playground }) => {
  await playground.pick(MATERIAL);
  await playground.showing("wall.png");
  await playground.set("Width", 96);
  await playground.set("Height", 64);
  await expect(playground.field("Lit")).toBeChecked();
  const lit = await playground.result();
  expect(await playground.output.read(16, 16, [-16, -16])).toEqual(
    lit.slice(-16).map((row) => row.slice(-16)),
  );
  await playground.field("Light").fill("135");
  expect(changes(lit, await playground.result()).length).toBeGreaterThan((96 * 64) / 2);

  const files = unzipSync((await playground.download("PNG")).bytes);
  const folder = lay((await playground.download("Job and its files")).bytes);
  command(folder, "run", "job.toml");
  expect(Object.keys(files)).toHaveLength(3);
  for (const [look, path] of [
    ["Colour", "wall-output.png"],
    ["Normal", "wall-normal-output.png"],
  ]) {
    await playground.choose("Map to show", look);
    expect(await playground.result()).toEqual(rowsOf(files[path]));
    expect(rowsOf(readFileSync(`${folder}/${path}`))).toEqual(rowsOf(files[path]));
  }
});

test("a material's maps regrow together, and then still take any colour", async ({
  playground,
  page,
}) => {
  await playground.pick(MATERIAL);
  await playground.showing("wall.png");
  await playground.set("Width", 96);
  await playground.set("Height", 64);
  const maps = async () => {
    const files = unzipSync((await playground.download("PNG")).bytes);
    return ["wall-output.png", "wall-normal-output.png"].map((path) => rowsOf(files[path]));
  };
  const before = await maps();
  await playground.steerWith("Regrow");
  await playground.field("Brush").fill("21");
  await playground.output.drag([48, 32]);
  for (const [index, rows] of (await maps()).entries()) {
    const changed = changes(before[index], rows);
    expect(changed.length).toBeGreaterThan(100);
    expect(changed.filter((cell) => !isNear(cell, [48, 32], 11))).toEqual([]);
  }

  // So small an output has few of the sample's colours.
  const offered = await page
    .locator("#values input")
    .evaluateAll((all) => all.map((it) => it.value));
  const shown = new Set(before[0].flat());
  const color = offered.find((each) => each !== "" && !shown.has(each));
  await playground.steerWith("Keep", color);
  await playground.output.drag([20, 20]);
  expect((await maps())[0][20][20]).toBe(color);
});

test("Seamless regrows the edges, and Grow brings the settings back", async ({ playground }) => {
  await openPhoto(playground);
  const grown = await playground.status.textContent();
  await make(playground, "Seamless");
  await expect(playground.field("Repeat")).toBeChecked();
  const rows = await playground.result();
  const changed = changes(rowsOf(PHOTO), rows);
  expect(changed.length).toBeGreaterThan(0);
  expect(changed.filter((cell) => isNear(cell, [SIDE / 2, SIDE / 2], 4))).toEqual([]);
  await make(playground, "Grow");
  await expect(playground.status).toHaveText(grown);
  await expect(playground.field("Wrapping")).toHaveValue("");

  await make(playground, "Seamless");
  await playground.button("Use as sample").click();
  await playground.showing("photo-seamless-sample.png");
  expect(await playground.sample.read(SIDE, SIDE)).toEqual(rows);
});

test("Heal fills what is erased, and removes what is brushed", async ({ playground }) => {
  const SPOT = "#ff00ff";
  const spotted = rowsOf(PHOTO).map((row, y) =>
    row.map((color, x) => (isNear([x, y], [30, 30], 2) ? SPOT : color)),
  );
  await openPhoto(playground, pngOf(spotted));
  await playground.choose("Drawing tool", "Eraser");
  await playground.sample.drag([8, 8], [14, 8]);
  await make(playground, "Heal");
  await playground.output.drag([30, 30]);
  const healed = await playground.result();
  expect(colorsOf(healed)).not.toContain(SPOT);
  expect(colorsOf(healed)).not.toContain("clear");
  const isMeant = (cell) => isNear(cell, [30, 30], 12) || isNear(cell, [11, 8], 8);
  expect(changes(spotted, healed).filter((cell) => !isMeant(cell))).toEqual([]);
});

test("Variants gives six pictures with one rim, as the command does", async ({ playground }) => {
  await openPhoto(playground);
  await make(playground, "Variants");
  await expect(playground.status).toHaveText(`6 variants of ${SIDE} × ${SIDE}`);
  const files = Object.entries(unzipSync((await playground.download("PNG")).bytes));
  const variants = files.map(([, bytes]) => rowsOf(bytes));
  expect(new Set(variants.map(String)).size).toBe(6);
  const rimOf = (rows) => [rows[0], rows.at(-1), rows.map((row) => [row[0], row.at(-1)])];
  expect(variants.map(rimOf)).toEqual(Array(6).fill(rimOf(rowsOf(PHOTO))));
  expect(await playground.output.read(SIDE, SIDE, [2 * SIDE, SIDE])).toEqual(variants[5]);

  const folder = lay((await playground.download("Job and its files")).bytes);
  command(folder, "run", "job.toml");
  expect(files.map(([path]) => rowsOf(readFileSync(`${folder}/${path}`)))).toEqual(variants);
});
