import { readFileSync } from "node:fs";

import { BLACK, colorsOf, rowsOf, WHITE } from "./support/pictures.js";
import {
  expect,
  FLOOR,
  lay,
  MAIN_PATH,
  MEADOW,
  Playground,
  ROOMS,
  samples,
  test,
} from "./support/playground.js";
import { command } from "./support/programs.js";

/** A stroke on the sample, a setting, a mark and a regrown part. */
async function work(playground) {
  await playground.open(ROOMS, samples("rooms.png"));
  await playground.sample.drag([1, 1]);
  await playground.set("Seed", 12);
  await playground.steerWith("Keep", FLOOR);
  await playground.output.drag([5, 5], [9, 5]);
  await playground.settle();
  await playground.steerWith("Regrow");
  await playground.output.drag([30, 20]);
  await playground.steerWith("Move");
  const rows = await playground.result();
  await expect(playground.problem).toBeHidden();
  return rows;
}

test("the picture and the job give what is on the screen", MAIN_PATH, async ({ playground }) => {
  const rows = await work(playground);
  expect(rowsOf((await playground.download("PNG")).bytes)).toEqual(rows);

  const job = await playground.download("Job and its files");
  const folder = lay(job.bytes);
  command(folder, "run", "job.toml");
  expect(rowsOf(readFileSync(`${folder}/rooms-output.png`))).toEqual(rows);

  await playground.press("New drawing");
  await playground.pick({ [job.name]: job.bytes });
  await playground.showing("rooms.png");
  expect(await playground.result()).toEqual(rows);
});

test("every format on offer downloads, and a map comes with its files", async ({
  playground,
  page,
}) => {
  await playground.open({ samples: "meadow.tmx", size: "16x12" }, MEADOW);
  await playground.button("Download").click();
  const formats = await page.locator("#formats button").allTextContents();
  expect(formats).toEqual(expect.arrayContaining(["PNG", "TMX", "TMJ", "JSON"]));
  await playground.field("Enlarge pictures").selectOption("2");
  await page.keyboard.press("Escape");
  for (const format of formats) {
    const { name, bytes } = await playground.download(format);
    if (format === "PNG") expect(rowsOf(bytes)).toHaveLength(12 * 16 * 2);
    if (["TMX", "TMJ", "JSON"].includes(format)) {
      const folder = lay(name.endsWith(".zip") ? bytes : { ...MEADOW, [name]: bytes });
      const flags = [name.replace(/\.zip$/, ""), "--against", "meadow.tmx", "--json"];
      expect(JSON.parse(command(folder, "check", ...flags)).status, format).toBe("ok");
    }
  }
});

test(
  "a link restores the drawing and its settings elsewhere",
  MAIN_PATH,
  async ({ playground, browser }) => {
    const rows = await work(playground);
    const other = new Playground(await browser.newPage());
    await other.visit(await playground.link());
    await expect(other.field("Seed")).toHaveValue(await playground.field("Seed").inputValue());
    expect(await other.sample.read(8, 8)).toEqual(await playground.sample.read(8, 8));
    expect(await other.result()).toEqual(rows);
    await other.page.close();
  },
);

test("a damaged link gets a message, and the page still works", async ({ playground, page }) => {
  const link = await playground.link();
  for (const damaged of [link.slice(0, -20), link.replace(/#.*/, "#1.%%%")]) {
    await page.goto("about:blank");
    await playground.visit(damaged);
    await expect(playground.notice).toContainText("This link is damaged");
    expect(colorsOf(await playground.result())).toEqual([BLACK, WHITE]);
  }
});

test("a reload loses nothing, undo included", MAIN_PATH, async ({ playground, page }) => {
  const rows = await work(playground);
  await playground.set("Width", 20);
  await playground.stored();
  await page.reload();
  await expect(playground.status).toContainText("20 × 32");
  await playground.press("Undo");
  expect(await playground.result()).toEqual(rows);
});

test("a map with an absolute path and an accented name downloads whole", async ({ playground }) => {
  const map = String(MEADOW["meadow.tmx"]).replace('"meadow.tsx"', '"/home/me/art/meadow.tsx"');
  const art = {
    "meadow.tsx": MEADOW["meadow.tsx"],
    "meadow-tiles.png": MEADOW["meadow-tiles.png"],
  };
  await playground.pick({ "forêt.tmx": map, ...art });
  await playground.showing("forêt.tmx");
  await playground.set("Height", 8);
  const checked = ["check", "forêt-output.tmx", "--against", "forêt.tmx", "--json"];
  const { bytes } = await playground.download("TMX");
  expect(JSON.parse(command(lay(bytes, "map"), ...checked)).status).toBe("ok");
  // The byte that tells `unzip` which system wrote the names.
  expect(bytes[bytes.indexOf("PK\x01\x02") + 5]).toBe(3);

  const folder = lay((await playground.download("Job and its files")).bytes, "job");
  command(folder, "run", "job.toml");
  expect(JSON.parse(command(folder, ...checked)).status).toBe("ok");
});
