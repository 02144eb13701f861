import { changes, colorsOf } from "./support/pictures.js";
import { expect, MAIN_PATH, test } from "./support/playground.js";

const [PAPER, INK, RED] = ["#27304a", "#f2b84b", "#ff0000"];

test.beforeEach(async ({ playground }) => {
  await playground.button("New drawing").click();
  await playground.showing("drawing.png");
  await expect(playground.field(INK)).toBeChecked();
});

test(
  "the output follows each stroke, and undo and redo",
  MAIN_PATH,
  async ({ playground, page }) => {
    const blank = await playground.sample.read(16, 16);
    await playground.sample.drag([4, 4], [7, 4]);
    const drawn = await playground.sample.read(16, 16);
    expect(changes(blank, drawn)).toEqual([4, 5, 6, 7].map((x) => [x, 4]));
    const grown = await playground.result();
    expect(colorsOf(grown)).toEqual([PAPER, INK]);

    await playground.press("Undo");
    expect(await playground.sample.read(16, 16)).toEqual(blank);
    expect(colorsOf(await playground.result())).toEqual([PAPER]);
    await page.keyboard.press("Control+Shift+Z");
    expect(await playground.sample.read(16, 16)).toEqual(drawn);
    expect(await playground.result()).toEqual(grown);
  },
);

test("fill, eraser, picker and palette", async ({ playground }) => {
  const row = async (y) => (await playground.sample.read(7, 1, [2, y]))[0];
  await playground.sample.drag([3, 3], [7, 3], [7, 7], [3, 7], [3, 3]);
  await playground.field("Another colour").fill(RED);
  await playground.choose("Drawing tool", "Fill");
  await playground.sample.drag([5, 5]);
  expect(await row(5)).toEqual([PAPER, INK, RED, RED, RED, INK, PAPER]);

  await playground.choose("Drawing tool", "Eraser");
  await playground.sample.drag([5, 5]);
  await playground.choose("Drawing tool", "Picker");
  await playground.sample.drag([3, 5]);
  await playground.sample.drag([4, 5]);
  await playground.choose("Colour", PAPER);
  await playground.sample.drag([7, 5]);
  expect(await row(5)).toEqual([PAPER, INK, INK, "clear", RED, PAPER, PAPER]);
  expect(colorsOf(await playground.result())).toEqual([PAPER, INK, RED, "clear"]);
});

test("resizing crops and extends the sample", async ({ playground }) => {
  await playground.sample.drag([12, 2], [12, 4]);
  await playground.set("Sample height", 20);
  expect(await playground.sample.read(1, 2, [0, 19])).toEqual([[PAPER], ["clear"]]);
  expect(colorsOf(await playground.result())).toEqual([PAPER, INK]);
  await playground.set("Sample width", 10);
  expect(colorsOf(await playground.result())).toEqual([PAPER]);
});

test("a long solve leaves the page alive, and a stroke cancels it", async ({
  playground,
  page,
}) => {
  await playground.sample.drag([3, 3], [7, 3], [7, 7], [3, 7], [3, 3]);
  const before = await playground.result();
  await page.getByText("More settings").click();
  await playground.set("Match the mix", "max");
  for (const side of ["Width", "Height"]) {
    await playground.field(side).fill("2000");
    await playground.field(side).blur();
  }
  await expect.poll(() => playground.field("Solving").getAttribute("value")).not.toBeNull();
  expect(colorsOf(await playground.output.read(8, 8))).not.toContain("clear");

  const cancelled = page.workers().map((worker) => worker.waitForEvent("close"));
  await playground.sample.drag([12, 12]);
  await Promise.any(cancelled);
  for (let step = 0; step < 4; step++) await playground.button("Undo").click();
  expect(await playground.result()).toEqual(before);
});

test("a size that is still being typed takes effect before a stroke", async ({ playground }) => {
  await playground.field("Sample width").fill("24");
  await playground.sample.drag([3, 3], [5, 3]);
  await expect(playground.field("Sample width")).toHaveValue("24");
  const [row] = await playground.sample.read(24, 1, [0, 3]);
  expect(row).toEqual(row.map((_, x) => (x >= 3 && x <= 5 ? INK : PAPER)));
});

test("Ctrl-Z in a field takes back the typing, and not the stroke", async ({
  playground,
  page,
}) => {
  await playground.sample.drag([3, 3]);
  await playground.field("Width").fill("5000");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Z");
  await expect(playground.field("Width")).toHaveValue("72");
  expect(await playground.sample.read(1, 1, [3, 3])).toEqual([[INK]]);
});

test("a held arrow key is one undo step, in a field and on a canvas", async ({
  playground,
  page,
}) => {
  const hold = async (key) => {
    for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  };
  const blank = await playground.sample.read(16, 16);
  await playground.field("Width").focus();
  await hold("ArrowUp");
  await expect(playground.status).toHaveText("77 × 48");
  await playground.sample.element.focus();
  await page.keyboard.down("Shift");
  await hold("ArrowRight");
  await page.keyboard.up("Shift");
  expect(changes(blank, await playground.sample.read(16, 16))).toHaveLength(6);

  await playground.press("Undo");
  expect(await playground.sample.read(16, 16)).toEqual(blank);
  await playground.press("Undo");
  await expect(playground.status).toHaveText("72 × 48");
  await expect(playground.button("Undo")).toBeDisabled();
});
