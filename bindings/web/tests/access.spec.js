import { changes, colorsOf } from "./support/pictures.js";
import { expect, FLOOR, ROOMS, samples, test } from "./support/playground.js";

test("the keyboard alone draws and steers", async ({ playground, page }) => {
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (target, key = "Tab") => {
    const hasFocus = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 60 && !(await hasFocus()); presses++) await type(key);
    await expect(target).toBeFocused();
  };
  await tabTo(playground.button("New drawing"));
  await type("Enter");
  await playground.showing("drawing.png");
  const blank = await playground.sample.read(16, 16);
  await type("Tab", "Space", "Shift+ArrowRight", "ArrowDown", "ArrowDown", "Space", "Tab");
  expect(changes(blank, await playground.sample.read(16, 16)).join(" ")).toBe("8,8 9,8 9,10");
  expect(colorsOf(await playground.result())).toHaveLength(2);

  await tabTo(playground.field("Move"));
  await type("ArrowRight");
  await tabTo(playground.output.element);
  await type("Space");
  await expect(playground.button("Clear all marks")).toBeEnabled();
  const { wide } = await playground.output.view();
  await type("+");
  expect((await playground.output.view()).wide).toBeGreaterThan(wide);
});

test("every control has a name", async ({ playground, page, context }) => {
  await page.getByText("More settings").click();
  await playground.steerWith("Keep");
  const devtools = await context.newCDPSession(page);
  const { nodes } = await devtools.send("Accessibility.getFullAXTree");
  const isControl = ({ role, properties = [] }) =>
    role?.value !== "RootWebArea" && properties.some(({ name }) => name === "focusable");
  const controls = nodes.filter(isControl);
  expect(controls.length).toBeGreaterThan(50);
  expect(controls.filter(({ name }) => !name?.value).map(({ role }) => role.value)).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({
    viewport: { width: 360, height: 740 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
  });

  test("everything fits, and fingers draw, steer and pinch", async ({
    playground,
    page,
    context,
  }) => {
    const devtools = await context.newCDPSession(page);
    /** Each step lists the cells under the fingers. */
    const touch = async (canvas, ...steps) => {
      const place = async (cell, id) => {
        const [x, y] = await canvas.placeOf(cell);
        return { x, y, id };
      };
      const points = await Promise.all(steps.map((cells) => Promise.all(cells.map(place))));
      for (const [index, touchPoints] of [...points, []].entries()) {
        const type = index === 0 ? "touchStart" : touchPoints.length ? "touchMove" : "touchEnd";
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
    };
    await playground.open(ROOMS, samples("rooms.png"));
    await playground.field("Keep").tap();
    await playground.choose("Value to paint", FLOOR);
    await touch(playground.output, [[10, 10]], [[20, 10]]);
    const row = async () => (await playground.result())[10].slice(10, 21);
    await expect.poll(row).toEqual(Array(11).fill(FLOOR));

    const { wide } = await playground.output.view();
    await touch(
      playground.output,
      [
        [20, 20],
        [26, 20],
      ],
      [
        [14, 20],
        [32, 20],
      ],
    );
    await expect.poll(async () => (await playground.output.view()).wide).toBeGreaterThan(2 * wide);

    await playground.field("Another colour").fill("#ff0000");
    await touch(playground.sample, [[2, 2]], [[6, 2]]);
    await expect
      .poll(() => playground.sample.read(5, 1, [2, 2]))
      .toEqual([Array(5).fill("#ff0000")]);

    await page.getByText("More settings").tap();
    // The gallery and the values scroll sideways.
    const outside = await page.locator("button, input, select, textarea").evaluateAll((controls) =>
      controls
        .filter((control) => !control.closest("#gallery, #values"))
        .filter((control) => control.getBoundingClientRect().right > 360)
        .map((control) => control.outerHTML),
    );
    expect(outside).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
