// Marks, sketches and regrown parts can still be changed after a regrow, and in a job opened again.

import { changes, isNear } from "./support/pictures.js";
import { expect, FLOOR, MAIN_PATH, ROOMS, samples, test, WALL } from "./support/playground.js";

const WIDE_ROOMS = { ...ROOMS, size: "96x48" };
const RIVER = "#3c8cc4";

async function regrow(playground, place) {
  await playground.steerWith("Regrow");
  await playground.field("Brush").fill("27");
  await playground.output.drag(place);
  await playground.steerWith("Move");
  return playground.result();
}

test("a regrown picture stays under a far sketch, and when marks go", async ({ playground }) => {
  await playground.open(WIDE_ROOMS, samples("rooms.png"));
  const regrown = await regrow(playground, [16, 16]);
  await playground.steerWith("Sketch", WALL);
  await playground.output.drag([88, 42]);
  await playground.steerWith("Move");
  const sketched = await playground.result();
  expect(changes(regrown, sketched).filter(([x]) => x < 48)).toEqual([]);
  await playground.press("Clear all marks");
  expect(await playground.result()).toEqual(sketched);
  await expect(playground.problem).toBeHidden();
});

test("after a regrow, a mark frees as much as it needs", MAIN_PATH, async ({ playground }) => {
  await playground.example("Village");
  await playground.showing("village.png");
  await regrow(playground, [120, 60]);
  for (const [x, y] of [
    [20, 10],
    [60, 40],
    [100, 20],
  ]) {
    await playground.steerWith("Keep", RIVER);
    await playground.output.drag([x, y]);
    await playground.steerWith("Move");
    expect((await playground.result())[y][x]).toBe(RIVER);
    await expect(playground.problem).toBeHidden();
  }
});

test("Unmark takes one regrown part back, and leaves the other", async ({ playground }) => {
  await playground.open(WIDE_ROOMS, samples("rooms.png"));
  const before = await playground.result();
  await regrow(playground, [16, 16]);
  await regrow(playground, [76, 30]);
  await playground.steerWith("Unmark");
  await playground.output.drag([16, 16]);
  await playground.steerWith("Move");
  const changed = changes(before, await playground.result());
  expect(changed.length).toBeGreaterThan(0);
  expect(changed.filter((cell) => !isNear(cell, [76, 30], 14))).toEqual([]);
});

test("a steered job opens again as work that can go on", MAIN_PATH, async ({ playground }) => {
  await playground.open(WIDE_ROOMS, samples("rooms.png"));
  await playground.steerWith("Keep", FLOOR);
  await playground.output.drag([50, 10], [70, 10]);
  const rows = await regrow(playground, [16, 16]);
  const { name, bytes } = await playground.download("Job and its files");
  await playground.button("New drawing").click();
  await playground.showing("drawing.png");
  await playground.pick({ [name]: bytes });
  await playground.showing("rooms.png");
  expect(await playground.result()).toEqual(rows);

  await playground.steerWith("Unmark");
  await playground.output.drag([50, 10], [70, 10]);
  await expect(playground.button("Clear all marks")).toBeDisabled();
  await playground.steerWith("Keep", WALL);
  await playground.output.drag([50, 10], [70, 10]);
  await playground.steerWith("Move");
  const kept = await playground.result();
  expect(kept[10].slice(50, 71)).toEqual(Array(21).fill(WALL));

  await playground.press("New seed");
  const reseeded = await playground.result();
  expect(changes(kept, reseeded).length).toBeGreaterThan((96 * 48) / 8);
  expect(reseeded[10].slice(50, 71)).toEqual(Array(21).fill(WALL));
});

test("the pins of a job file become marks", async ({ playground }) => {
  await playground.open(ROOMS, samples("rooms.png"));
  const free = await playground.result();
  await playground.button("New drawing").click();
  await playground.showing("drawing.png");
  const color = free[9][9] === WALL ? FLOOR : WALL;
  await playground.open({ ...ROOMS, pin: `9,9=${color}` }, samples("rooms.png"));
  expect((await playground.result())[9][9]).toBe(color);
  await playground.press("Clear all marks");
  expect(await playground.result()).toEqual(free);
});
