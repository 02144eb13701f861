import { readFileSync } from "node:fs";

import { colorsOf, rowsOf } from "./support/pictures.js";
import { expect, MAIN_PATH, Playground, samples, test } from "./support/playground.js";
import { WEB } from "./support/programs.js";

const EXAMPLES = JSON.parse(readFileSync(`${WEB}/page/examples.json`));

test("the page opens on a finished example", MAIN_PATH, async ({ page, address }) => {
  const playground = new Playground(page);
  await playground.visit(address);
  const village = rowsOf(samples("village.png")["village.png"]);
  expect(await playground.sample.read(32, 32)).toEqual(village);
  expect(colorsOf(await playground.result())).toEqual(colorsOf(village));
});

test("every example gives a result, without a warning", async ({ playground, page }) => {
  test.slow();
  for (const { name, kind, files, job } of EXAMPLES) {
    const button = playground.button(`${name} ${kind}`);
    await button.click();
    await playground.showing(files[0].split("/").at(-1));
    await expect(playground.status, name).toContainText(job.size.replace("x", " × "));
    await expect(page.locator("#warnings"), name).toBeHidden();
    expect(colorsOf(await playground.result()).length, name).toBeGreaterThan(1);
    expect(await button.locator("img").evaluate((image) => image.naturalWidth)).toBe(208);
    const preview = async () => colorsOf(await playground.sample.read(64, 48)).length;
    await expect.poll(preview, { message: name }).toBeGreaterThan(2);
  }
});
