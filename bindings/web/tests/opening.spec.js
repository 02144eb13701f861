import { BLACK, CHESS, colorsOf, photo, pngOf, WHITE } from "./support/pictures.js";
import { expect, lay, MAIN_PATH, MEADOW, samples, test, zipOf } from "./support/playground.js";

/** Twice the sample. */
const MEADOW_SIZE = "60 × 54";

/** Drops or pastes files or text. */
function hand(page, how, { files = {}, text }) {
  const listed = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  return page.evaluate(
    ({ how, listed, text }) => {
      const data = new DataTransfer();
      for (const [name, bytes] of listed) data.items.add(new File([Uint8Array.from(bytes)], name));
      if (text) data.setData("text/plain", text);
      const event =
        how === "drop"
          ? new DragEvent(how, { dataTransfer: data, bubbles: true })
          : new ClipboardEvent(how, { clipboardData: data, bubbles: true });
      document.body.dispatchEvent(event);
    },
    { how, listed, text },
  );
}

test("a picture is picked, dropped or pasted", async ({ playground, page }) => {
  for (const how of ["pick", "drop", "paste"]) {
    const files = { [`${how}.png`]: CHESS };
    await (how === "pick" ? playground.pick(files) : hand(page, how, { files }));
    await playground.showing(`${how}.png`);
    expect(colorsOf(await playground.result())).toEqual([BLACK, WHITE]);
  }
});

test("a text map is pasted, and edited as text", async ({ playground, page }) => {
  const letters = async () => [...new Set(String((await playground.download("TXT")).bytes))].sort();
  await hand(page, "paste", { text: "Dear Sam,\nhere is the level." });
  await expect(playground.notice).toContainText("That text is no map");
  await playground.showing("start.png");
  await hand(page, "paste", { text: "abab\r\nbaba\r\nabab\r\nbaba\r\n" });
  await playground.showing("pasted.txt");
  await expect(playground.notice).toBeHidden();
  expect(await letters()).toEqual(["\n", "a", "b"]);
  await page.getByText("Edit the file").click();
  await playground.set("The file's text", "xyxy\nyxyx\nxyxy\nyxyx\n");
  expect(await letters()).toEqual(["\n", "x", "y"]);
});

test("a tile set is dropped with its atlas", async ({ playground, page }) => {
  const files = samples("tilesets/pipes/pipes.png", "tilesets/pipes/pipes.toml");
  await hand(page, "drop", { files });
  await playground.showing("pipes.toml");
  await expect(page.getByRole("heading", { name: "Tile set" })).toBeVisible();
  await expect(playground.status).toContainText("42 × 28");
});

test(
  "a Tiled map's missing files are named, and can be added",
  MAIN_PATH,
  async ({ playground }) => {
    await playground.pick({ "meadow.tmx": MEADOW["meadow.tmx"] });
    for (const name of ["meadow.tsx", "meadow-tiles.png"]) {
      await expect(playground.problem.getByRole("heading")).toHaveText(`Missing: ${name}`);
      await playground.pick({ [name]: MEADOW[name] }, "Add the missing files");
    }
    await expect(playground.status).toContainText(MEADOW_SIZE);
    await expect(playground.problem).toBeHidden();
  },
);

test("a map finds files that it names in other folders", async ({ playground }) => {
  const map = String(MEADOW["meadow.tmx"]).replace('"meadow.tsx"', '"../sets/meadow.tsx"');
  await playground.pick({ ...MEADOW, "meadow.tmx": map });
  await playground.showing("meadow.tmx");
  await expect(playground.status).toContainText(MEADOW_SIZE);
});

test("a job file finds its files too, and can be completed", async ({ playground }) => {
  await playground.pick({ "level.toml": 'samples = ["../art/chess.png"]\nsize = "9x7"' });
  await expect(playground.problem.getByRole("heading")).toHaveText("Missing: chess.png");
  await playground.pick({ "chess.png": CHESS }, "Add the missing files");
  await expect(playground.status).toContainText("9 × 7");
});

test("a file that is too large or damaged gets a message", async ({ playground }) => {
  const before = await playground.result();
  await playground
    .field("Files to open")
    .setInputFiles(`${lay({ "huge.png": Buffer.alloc(33 << 20) })}/huge.png`);
  await expect(playground.notice).toContainText("huge.png is too large");
  await playground.pick({ "cut.zip": "PK" });
  await expect(playground.notice).toContainText("cut.zip");
  await playground.pick({ "cut.png": CHESS.subarray(0, 40) });
  await expect(playground.problem).toContainText("cut.png");
  await playground.press("Go back to start");
  expect(await playground.result()).toEqual(before);
});

test("names of files and tiles stay text", async ({ playground, page }) => {
  const [file, tile] = ["<img src=x class=markup>.json", "<b class=markup>&amp;"];
  const set = (keys) =>
    JSON.stringify({ tiles: [{ id: tile, sockets: { N: "a", E: "a", S: "a", W: "a" }, ...keys }] });
  await playground.pick({ [file]: set() });
  await playground.showing(file);
  await playground.steerWith("Keep", tile);
  await playground.pick({ [file]: set({ weight: -1 }) });
  await expect(playground.problem).toContainText(tile);
  await expect(page.locator(".markup")).toHaveCount(0);
});

test("missing files change nothing else, under whatever name they come", async ({ playground }) => {
  await playground.pick({ "meadow.tmx": MEADOW["meadow.tmx"] });
  await playground.showing("meadow.tmx");
  await playground.set("Seed", 77);
  const other = String(MEADOW["meadow.tmx"]);
  const folder = zipOf({ "a.tmx": other, "sets/meadow.tsx": MEADOW["meadow.tsx"] });
  await playground.pick({ "folder.zip": folder });
  await expect(playground.problem.getByRole("heading")).toHaveText("Missing: meadow-tiles.png");

  await playground.pick({ "notes.txt": "no atlas" }, "Add the missing files");
  await expect(playground.notice).toContainText("None of those files is meadow-tiles.png");
  await playground.pick({ "atlas.png": MEADOW["meadow-tiles.png"] });
  await playground.answer("atlas.png");
  await playground.showing("meadow.tmx");
  await expect(playground.problem).toBeHidden();
  await expect(playground.field("Seed")).toHaveValue("77");
});

test("among several files the plain choice is made, and any other is asked", async ({
  playground,
  page,
}) => {
  await playground.pick({
    "art.zip": zipOf({ "readme.txt": "A board.\nDraw on it.\n", "a.png": CHESS }),
  });
  await playground.showing("a.png");

  await playground.pick({
    "one.png": CHESS,
    "two.png": pngOf(Array(4).fill(Array(4).fill("#ff0000"))),
  });
  await playground.showing("one.png");
  await playground.choose("Sample to show", "two");
  await playground.showing("two.png");
  expect(await playground.sample.read(1, 1)).toEqual([["#ff0000"]]);

  const maps = Array.from({ length: 11 }, (_, at) => [`level${at}.tmx`, MEADOW["meadow.tmx"]]);
  const game = { ...MEADOW, ...Object.fromEntries(maps), "hero.png": CHESS };
  await playground.pick({ "game.zip": zipOf(game) });
  await expect(page.locator("#answers button")).toHaveCount(13);
  await playground.answer("level7.tmx");
  await playground.showing("level7.tmx");
  await expect(playground.problem).toBeHidden();
  const { files } = await playground.project();
  expect(Object.keys(files).sort()).toEqual(["level7.tmx", "meadow-tiles.png", "meadow.tsx"]);
});

test("files of one name keep their folders, also with backslashes", async ({ playground }) => {
  const tile = (color) => pngOf(Array(2).fill(Array(2).fill(color)));
  const set = (first, name) =>
    `<tileset firstgid="${first}" name="${name}" tilewidth="2" tileheight="2" tilecount="1" columns="1">
    <image source="${name}/tiles.png" width="2" height="2"/></tileset>`;
  const map = `<map orientation="orthogonal" width="4" height="2" tilewidth="2" tileheight="2">
    ${set(1, "forest")}${set(2, "desert")}<layer name="Ground" width="4" height="2">
    <data encoding="csv">1,1,2,2,1,2,2,1</data></layer></map>`;
  const art = { "forest\\tiles.png": tile("#00ff00"), "desert\\tiles.png": tile("#ffff00") };
  await playground.pick({ "map.zip": zipOf({ "map.tmx": map, ...art }) });
  await playground.showing("map.tmx");
  expect(colorsOf(await playground.result())).toEqual(["#00ff00", "#ffff00"]);
});

test("a job file with a mistyped key gets the command's message", async ({ playground }) => {
  await playground.pick({ "chess.png": CHESS, "level.toml": 'samples = ["chess.png"]\nsizee = 9' });
  await expect(playground.notice).toContainText(/unknown key "sizee".*"size"/);
  await playground.showing("start.png");
});

test("an opened photo grows larger, and offers a few of its colours", async ({
  playground,
  page,
}) => {
  await playground.pick({ "photo.png": photo(110, 80) });
  await playground.showing("photo.png");
  await expect(playground.status).toHaveText("220 × 160");
  expect(await page.locator("#values input").count()).toBeLessThan(30);
});
