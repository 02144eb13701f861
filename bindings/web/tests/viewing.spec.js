import { readFileSync } from "node:fs";

import { changes, colorsOf, rowsOf } from "./support/pictures.js";
import { expect, lay, ROOMS, samples, test } from "./support/playground.js";
import { command } from "./support/programs.js";

test.beforeEach(({ playground }) => playground.open(ROOMS, samples("rooms.png")));

function byCommand(flags) {
  const folder = lay(samples("rooms.png"));
  command(folder, "generate", "rooms.png", "-o", "out.png", ...flags.split(" "));
  return rowsOf(readFileSync(`${folder}/out.png`));
}

test("each setting does what its flag does", async ({ playground, page }) => {
  await playground.set("Width", 40);
  await playground.set("Height", 24);
  await playground.set("Wrapping", "Left to right");
  await playground.set("Seed", "18446744073709551615");
  const flags = "--size 40x24 --periodic=x --seed 18446744073709551615";
  expect(await playground.result()).toEqual(byCommand(flags));

  await playground.set("Likeness", "3");
  expect(await playground.result()).toEqual(byCommand(`${flags} --likeness 3`));
  await playground.set("Likeness", "Automatic");

  await expect(playground.field("Pattern size")).toBeHidden();
  await page.getByText("More settings").click();
  await playground.set("Pattern size", "2");
  await playground.set("Symmetry", "Mirrored too");
  const last = await playground.result();
  expect(last).toEqual(byCommand(`${flags} -n 2 --symmetry mirror`));
  await playground.press("New seed");
  expect(await playground.result()).not.toEqual(last);

  await expect(playground.field("Job file, for every other key")).toHaveValue(/mirror/);
  const job = 'samples = ["rooms.png"]\nsize = "20x12"\nseed = 2\nclassic = true';
  await playground.set("Job file, for every other key", job);
  await expect(playground.status).toContainText("20 × 12");
  expect(await playground.result()).toEqual(byCommand("--size 20x12 --seed 2 --classic"));
});

test("zoom, pan and fit", async ({ playground, page }) => {
  const [{ output }, rows] = [playground, await playground.result()];
  const fitted = await output.view();
  await playground.press("Zoom out");
  await output.drag([10, 10], [14, 12]);
  const moved = await output.view();
  expect(moved.wide).toBeLessThan(fitted.wide);
  expect(await playground.result()).toEqual(rows);

  const pointer = await output.placeOf([20, 20]);
  await page.mouse.move(...pointer);
  await page.mouse.wheel(0, -400);
  await expect.poll(async () => (await output.view()).wide).toBeGreaterThan(fitted.wide);
  expect(Math.abs((await output.placeOf([20, 20]))[0] - pointer[0])).toBeLessThan(2);
  await playground.press("Fit to view");
  expect(await output.view()).toEqual(fitted);
  await output.drag([10, 10], [12, 10]);
  expect((await output.view()).x).toBeCloseTo(fitted.x + 2 * fitted.wide, 0);
});

test("the repeat view puts copies all round", async ({ playground }) => {
  await playground.set("Wrapping", "Both ways");
  const rows = await playground.result();
  await playground.field("Repeat").check();
  expect(await playground.output.read(48, 32, [-48, -32])).toEqual(rows);
  expect(await playground.output.read(48, 32, [48, 0])).toEqual(rows);
});

test("playback grows into the result", async ({ playground }) => {
  const rows = await playground.result();
  await playground.press("Play");
  const slider = playground.field("Step of the solve");
  const undecidedAt = async (share) => {
    await slider.fill(String(Math.round(share * (await slider.getAttribute("max")))));
    return changes(rows, await playground.result()).length;
  };
  await expect(slider).toBeVisible();
  const [early, late] = [await undecidedAt(0.1), await undecidedAt(0.7)];
  expect(early).toBeGreaterThan(late);
  expect(late).toBeGreaterThan(0);
  await playground.press("Play");
  await expect.poll(() => playground.result()).toEqual(rows);

  await playground.page.getByText("More settings").click();
  await playground.set("Pattern size", "Soft");
  await expect(playground.button("Play")).toBeDisabled();
});

test("an endless world is dragged through, and is the command's", async ({ playground }) => {
  const { output } = playground;
  await playground.field("Endless").check();
  const home = await playground.result();
  expect(home).toEqual(byCommand("--size 48x32 --seed 5 --chunk 0,0"));
  await output.drag([48, 32], [0, 0]);
  await output.drag([96, 32], [48, 32]);
  const far = byCommand("--size 48x32 --seed 5 --chunk 2,1");
  await expect.poll(() => output.read(48, 32, [96, 32])).toEqual(far);
  expect(colorsOf(far).length).toBeGreaterThan(1);
  expect(rowsOf((await playground.download("PNG")).bytes)).toEqual(far);
  await playground.stored();
  await playground.reload();
  expect(await output.read(48, 32, [96, 32])).toEqual(far);
});

test("an endless side view is one row of pieces on the ground", async ({ playground }) => {
  const job = { samples: "skyline.png", size: "48x40", seed: 2, ground: true, anchor: "top" };
  await playground.open(job, samples("skyline.png"));
  const ground = (await playground.result())[39];
  await playground.field("Endless").check();
  await playground.settle();
  const [last, below] = await playground.output.read(64, 2, [-8, 39]);
  expect(colorsOf(last)).toEqual(colorsOf(ground));
  expect(colorsOf(below)).toEqual(["clear"]);
});

test("a setting shows only where the schema says that its key applies", async ({
  playground,
  page,
}) => {
  await page.getByText("More settings").click();
  const shown = (...labels) => Promise.all(labels.map((it) => playground.field(it).isVisible()));
  const labels = ["Colour count", "Symmetry", "Wrapping"];
  expect(await shown(...labels)).toEqual([true, true, true]);
  await playground.field("Endless").check();
  expect(await shown(...labels)).toEqual([true, true, false]);
  await playground.example("Roguelike");
  await playground.showing("dungeon.txt");
  expect(await shown(...labels)).toEqual([false, true, true]);
  // Its job has a border and connects its floor, neither of which an endless world can.
  await playground.field("Endless").check();
  await expect(playground.status).toHaveText("Endless: drag to explore");
  await playground.example("Pipes");
  await playground.showing("pipes.toml");
  expect(await shown(...labels)).toEqual([false, false, true]);
});

test("no hairline shows between the pieces of an endless world", async ({ playground }) => {
  await playground.field("Endless").check();
  await playground.settle();
  // A zoom at which pieces meet between pixels.
  await playground.press("Zoom out");
  const isOpaque = (canvas) =>
    canvas
      .getContext("2d")
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.every((byte, at) => at % 4 < 3 || byte === 255);
  await expect.poll(() => playground.output.element.evaluate(isOpaque)).toBe(true);
});

test("a mouse wheel scrolls the gallery", async ({ page }) => {
  const gallery = page.getByRole("navigation", { name: "Examples" });
  await gallery.hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => gallery.evaluate((row) => row.scrollLeft)).toBeGreaterThan(0);
});
