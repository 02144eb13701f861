// Each piece of work is a document of its own, which nothing else overwrites.

import { photo } from "./support/pictures.js";
import { expect, MAIN_PATH, Playground, ROOMS, samples, test } from "./support/playground.js";

const JOB_BOX = "Job file, for every other key";

/** Starts a drawing with one stroke, and returns its pixels. */
async function draw(playground) {
  await playground.button("New drawing").click();
  await playground.showing("drawing.png");
  await playground.sample.drag([4, 4], [7, 4]);
  await playground.stored();
  return playground.sample.read(16, 16);
}

test("other tabs leave this tab's work alone", MAIN_PATH, async ({ playground, address }) => {
  const link = await playground.link();
  const mine = await draw(playground);

  const second = await playground.otherTab(address);
  await second.showing("drawing.png");
  expect(await second.sample.read(16, 16)).toEqual(mine);
  await second.sample.drag([10, 10], [10, 13]);
  const theirs = await second.sample.read(16, 16);
  expect(theirs).not.toEqual(mine);
  await second.stored();

  const third = await playground.otherTab(link);
  await third.showing("start.png");
  await third.set("Seed", 9);
  expect(await third.recent()).toEqual(["start", "drawing", "drawing", "start"]);

  for (const [tab, pixels] of [
    [playground, mine],
    [second, theirs],
  ]) {
    await tab.reload();
    await tab.showing("drawing.png");
    expect(await tab.sample.read(16, 16)).toEqual(pixels);
    await expect(tab.button("Undo")).toBeEnabled();
  }
});

test("Recent brings work back with its undo steps, and removes it", async ({
  playground,
  page,
}) => {
  const mine = await draw(playground);
  await playground.example("Maze");
  await playground.showing("maze.png");
  // An example that was only looked at is not work.
  expect(await playground.recent()).toEqual(["drawing", "start"]);

  await playground.button("Recent").click();
  const list = page.getByRole("dialog", { name: "Recent" });
  await playground.button("Remove drawing").click();
  await list.getByRole("button", { name: "Undo" }).click();
  await expect(playground.button("Remove drawing")).toBeVisible();
  await playground.button("Remove start").click();
  await expect(list).toContainText("start is removed");
  await list.getByRole("button", { name: /^drawing / }).click();
  await playground.showing("drawing.png");
  expect(await playground.sample.read(16, 16)).toEqual(mine);
  await playground.press("Undo");
  expect(await playground.sample.read(16, 16)).not.toEqual(mine);
  expect(await playground.recent()).toEqual(["drawing"]);
});

test("a full storage gets a notice, before a reload and after it", async ({
  page,
  context,
  address,
}) => {
  // The browser remembers how much room there is, so the quota is set before the page stores anything.
  const [devtools, { origin }] = [await context.newCDPSession(page), new URL(address)];
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 100_000 });
  const playground = new Playground(page);
  await playground.visit(address);
  await playground.pick({ "photo.png": photo(256, 256) });
  await playground.showing("photo.png");
  await playground.sample.drag([40, 40], [70, 40]);
  await expect(playground.notice).toContainText("has no room to keep your work");
  await playground.reload();
  await expect(playground.notice).toContainText("had no room to keep your last changes");
});

test("text in the job box outlasts a typo, another change and a reload", async ({
  playground,
  page,
}) => {
  await playground.open(ROOMS, samples("rooms.png"));
  await page.getByText("More settings").click();
  await expect(playground.field(JOB_BOX)).toHaveValue(/rooms\.png/);
  const typo = 'samples = ["rooms.png"]\nsizee = "20x12"';
  await playground.field(JOB_BOX).fill(typo);
  await playground.press("New seed");
  await expect(page.locator("#draft-note")).toContainText("sizee");
  await expect(playground.field(JOB_BOX)).toHaveValue(typo);
  await playground.stored();

  const mended = typo.replace("sizee", "size");
  await playground.field(JOB_BOX).fill(mended);
  await playground.stored();
  await playground.reload();
  await expect(playground.field(JOB_BOX)).toHaveValue(mended);
  await playground.button("Apply").click();
  await expect(playground.status).toHaveText("20 × 12");
});
