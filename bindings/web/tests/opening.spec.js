import { BLACK, CHESS, colorsOf, WHITE } from "./support/pictures.js";
import { expect, lay, MEADOW, samples, test } from "./support/playground.js";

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
    await playground.press("Undo");
  }
});

test("a text map is pasted, and edited as text", async ({ playground, page }) => {
  const letters = async () => [...new Set(String((await playground.download("TXT")).bytes))].sort();
  await hand(page, "paste", { text: "abab\r\nbaba\r\nabab\r\nbaba\r\n" });
  await playground.showing("pasted.txt");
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

test("a Tiled map's missing files are named, and can be added", async ({ playground }) => {
  await playground.pick({ "meadow.tmx": MEADOW["meadow.tmx"] });
  for (const name of ["meadow.tsx", "meadow-tiles.png"]) {
    await expect(playground.problem.getByRole("heading")).toHaveText(`Missing: ${name}`);
    await playground.pick({ [name]: MEADOW[name] }, "Add the missing files");
  }
  await expect(playground.status).toContainText("42 × 28");
  await expect(playground.problem).toBeHidden();
});

test("a map finds files that it names in other folders", async ({ playground }) => {
  const map = String(MEADOW["meadow.tmx"]).replace('"meadow.tsx"', '"../sets/meadow.tsx"');
  await playground.pick({ ...MEADOW, "meadow.tmx": map });
  await playground.showing("meadow.tmx");
  await expect(playground.status).toContainText("42 × 28");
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
  await playground.press("Take the last change back");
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
