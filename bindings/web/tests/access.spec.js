import { changes, colorsOf } from "./support/pictures.js";
import { expect, FLOOR, ROOMS, samples, test } from "./support/playground.js";

test("the keyboard alone draws and steers", async ({ playground, page }) => {
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (target, limit) => {
    const hasFocus = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < limit && !(await hasFocus()); presses++) await type("Tab");
    await expect(target).toBeFocused();
  };
  await tabTo(playground.button("New drawing"), 5);
  await type("Enter");
  await playground.showing("drawing.png");
  const blank = await playground.sample.read(16, 16);
  await type("Tab");
  expect(await playground.sample.middleOf([255, 255, 255])).toEqual([
    expect.closeTo(8.5, 0),
    expect.closeTo(8.5, 0),
  ]);
  await type("Space", "Shift+ArrowRight", "ArrowDown", "ArrowDown", "Space", "Tab");
  expect(changes(blank, await playground.sample.read(16, 16)).join(" ")).toBe("8,8 9,8 9,10");
  expect(colorsOf(await playground.result())).toHaveLength(2);

  await tabTo(playground.field("Move"), 20);
  await type("ArrowRight");
  await tabTo(playground.output.element, 5);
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
  expect(controls.length).toBeGreaterThan(40);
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

    await playground.choose("Part of the page", "Sample");
    for (const shown of ["Undo", "Sample canvas", "Output canvas", FLOOR, "Sample width"]) {
      await expect(playground.field(shown).first(), shown).toBeInViewport({ ratio: 1 });
    }
    await playground.field("Another colour").fill("#ff0000");
    await touch(playground.sample, [[2, 2]], [[6, 2]]);
    await expect
      .poll(() => playground.sample.read(5, 1, [2, 2]))
      .toEqual([Array(5).fill("#ff0000")]);

    await playground.choose("Part of the page", "Settings");
    await page.getByText("More settings").tap();
    // The gallery and the values scroll sideways.
    const outside = await page.locator("button, input, select, textarea").evaluateAll((controls) =>
      controls
        .filter((control) => !control.closest("#gallery, #values"))
        .filter((control) => control.getBoundingClientRect().right > 360)
        .map((control) => control.outerHTML),
    );
    expect(outside).toEqual([]);
    const scrolled = () => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ];
    expect(await page.evaluate(scrolled)).toEqual([360, 740]);

    await page.setViewportSize({ width: 740, height: 360 });
    await playground.choose("Part of the page", "Result");
    const { width, height } = await playground.output.element.boundingBox();
    expect([width > 450, height > 240]).toEqual([true, true]);
  });
});
