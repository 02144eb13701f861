// Whatever the screen still shows, the page acts on what the user has now.

import { readFileSync } from "node:fs";

import { changes, CHESS, isNear, photo, rowsOf } from "./support/pictures.js";
import { expect, lay, MAIN_PATH, ROOMS, samples, test } from "./support/playground.js";

test("a download waits for the result of the last change", MAIN_PATH, async ({ playground }) => {
  await playground.open(ROOMS, samples("rooms.png"));
  const release = await playground.stall();
  await playground.type("Width", 200);
  await playground.button("Download").click();
  const taking = playground.take("PNG");
  await expect(playground.field("Making the download")).toBeVisible();
  await release();
  expect(rowsOf((await taking).bytes)[0]).toHaveLength(200);

  await playground.type("Width", 60);
  await playground.button("Download").click();
  await expect(playground.status).toHaveText("60 × 32");
  expect(rowsOf((await playground.take("PNG")).bytes)[0]).toHaveLength(60);
});

test("a link holds a change that has no result yet", async ({ playground }) => {
  await playground.stall();
  await playground.type("Width", 14);
  const other = await playground.otherTab(await playground.link());
  await expect(other.status).toHaveText("14 × 8");
});

test("while a failure shows, the job is that of the current work", async ({ playground, page }) => {
  const job = { samples: "chess.png", n: 2, size: "12x12", periodic: true };
  await playground.open(job, { "chess.png": CHESS });
  await playground.set("Width", 11);
  await playground.set("Seed", 77);
  await expect(playground.problem).toBeVisible();
  await playground.button("Download").click();
  await expect(page.locator("#download-note")).toContainText("only the job");
  await expect(playground.button("PNG")).toBeHidden();
  const folder = lay((await playground.take("Job and its files")).bytes);
  const text = readFileSync(`${folder}/job.toml`, "utf8");
  expect(text).toContain('"11x12"');
  expect(text).toContain("seed = 77");
});

test("two regrows in quick succession both count", async ({ playground }) => {
  await playground.open({ ...ROOMS, size: "72x32" }, samples("rooms.png"));
  const before = await playground.result();
  const places = [
    [16, 16],
    [54, 16],
  ];
  await playground.steerWith("Regrow");
  await playground.field("Brush").fill("27");
  const release = await playground.stall();
  for (const place of places) await playground.output.drag(place);
  await release();
  const changed = changes(before, await playground.result());
  const counts = places.map((place) => changed.filter((cell) => isNear(cell, place, 14)).length);
  expect(counts).not.toContain(0);
  expect(counts[0] + counts[1]).toBe(changed.length);
});

test("a stroke on the picture that is going does not reach the next example", async ({
  playground,
}) => {
  await playground.example("Maze");
  await playground.showing("maze.png");
  const maze = await playground.result();
  await playground.open(ROOMS, samples("rooms.png"));
  await playground.steerWith("Regrow");
  const release = await playground.stall();
  await playground.example("Maze");
  await playground.output.drag([20, 15]);
  await release();
  await playground.showing("maze.png");
  expect(await playground.result()).toEqual(maze);
  await expect(playground.button("Undo")).toBeDisabled();
});

test("a slow file shows that it is opening, and a later choice wins", async ({
  playground,
  page,
}) => {
  const release = await playground.stall();
  await playground.pick({ "photo.png": photo(64, 64) });
  await expect(page.getByText("Opening photo.png…")).toBeVisible();
  await playground.example("Maze");
  await expect(page.locator("#sample-name")).toHaveText("maze.png");
  await release();
  await playground.showing("maze.png");
  expect(await playground.recent()).toEqual(["start"]);
});
