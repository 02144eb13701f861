// Works the page as a user does. Every test also fails on a script error or a foreign request.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

import { test as base, expect } from "@playwright/test";
import { unzipSync, zipSync } from "fflate";

import { CHESS, spell } from "./pictures.js";
import { sample, serve } from "./programs.js";
import { download, upload } from "./transfers.js";

class Canvas {
  constructor(page, label) {
    this.page = page;
    this.element = page.getByLabel(label);
  }

  /** Where cell 0,0 is drawn, and how large. */
  async view() {
    const [x, y, wide, tall] = (await this.element.getAttribute("data-view"))
      .split(" ")
      .map(Number);
    return { x, y, wide, tall };
  }

  async placeOf([column, row]) {
    await this.element.scrollIntoViewIfNeeded();
    const [box, { x, y, wide, tall }] = [await this.element.boundingBox(), await this.view()];
    return [box.x + x + (column + 0.5) * wide, box.y + y + (row + 0.5) * tall];
  }

  async drag(first, ...rest) {
    const places = await Promise.all([first, ...rest].map((cell) => this.placeOf(cell)));
    await this.page.mouse.move(...places[0]);
    await this.page.mouse.down();
    for (const place of places.slice(1)) await this.page.mouse.move(...place);
    await this.page.mouse.up();
    await this.page.mouse.move(0, 0);
  }

  /** The middle, in cells, of all that is drawn in this colour. */
  async middleOf(rgb) {
    const [x, y] = await this.element.evaluate(async (canvas, rgb) => {
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const found = Array.from({ length: data.length / 4 }, (_, at) => at).filter((at) =>
        rgb.every((channel, index) => data[4 * at + index] === channel),
      );
      const mean = (of) => found.reduce((sum, at) => sum + of(at), 0) / found.length;
      return [mean((at) => at % canvas.width), mean((at) => at / canvas.width)];
    }, rgb);
    const view = await this.view();
    return [(x - view.x) / view.wide, (y - view.y) / view.tall];
  }

  /** The colours on the screen in the middle of these cells. */
  async read(width, height, [left, top] = [0, 0]) {
    const rows = await this.element.evaluate(
      async (canvas, { width, height, left, top }) => {
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        const view = canvas.dataset.view.split(" ").map((number) => number * devicePixelRatio);
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const middle = (axis, cell) => Math.floor(view[axis] + (cell + 0.5) * view[axis + 2]);
        const at = (x, y) => 4 * (middle(1, top + y) * canvas.width + middle(0, left + x));
        const row = (y) =>
          Array.from({ length: width }, (_, x) => data.subarray(at(x, y), at(x, y) + 4).join());
        return Array.from({ length: height }, (_, y) => row(y).join(" "));
      },
      { width, height, left, top },
    );
    return rows.map((row) => row.split(" ").map((rgba) => spell(rgba.split(",").map(Number))));
  }
}

export class Playground {
  constructor(page) {
    this.page = page;
    this.sample = new Canvas(page, "Sample canvas");
    this.output = new Canvas(page, "Output canvas");
    this.status = page.getByRole("status");
    this.problem = page.locator("#problem");
    this.notice = page.locator("#notice");
  }

  async visit(address) {
    await this.page.goto(address);
    await this.settle();
  }

  async settle() {
    await expect(this.page.locator("#opening")).toBeHidden();
    await expect(this.page.getByRole("region", { name: "Result" })).toHaveAttribute(
      "aria-busy",
      "false",
    );
  }

  /** Holds back all solving and opening, as a slow machine would, until the returned call. */
  async stall() {
    await this.page.evaluate(() => {
      const [held, post] = [[], Worker.prototype.postMessage];
      Worker.prototype.postMessage = function (message) {
        held.push(() => post.call(this, message));
      };
      globalThis.release = () => {
        Worker.prototype.postMessage = post;
        for (const send of held) send();
      };
    });
    return () => this.page.evaluate(() => globalThis.release());
  }

  /** The page in another tab of the same browser. */
  async otherTab(address) {
    const other = new Playground(await this.page.context().newPage());
    await other.visit(address);
    return other;
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** Waits until what has been changed so far is in the browser's database. */
  stored() {
    // A read waits for all writes that began before it.
    return this.page.evaluate(async () => {
      const opening = indexedDB.open("wavetile");
      await new Promise((done) => (opening.onsuccess = done));
      const counting = opening.result.transaction("work").objectStore("work").count();
      await new Promise((done) => (counting.onsuccess = done));
    });
  }

  /** The names under Recent, which lists what is stored. */
  async recent() {
    await this.button("Recent").click();
    await expect(this.page.getByRole("dialog", { name: "Recent" })).toBeVisible();
    const names = await this.page.locator(".document > span").allInnerTexts();
    await this.page.keyboard.press("Escape");
    return names.map((name) => name.split("\n")[0].trim());
  }

  async example(name) {
    await this.page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
  }

  /** Answers the question that the page asks. */
  async answer(label) {
    await this.page.locator("#question").getByRole("button", { name: label, exact: true }).click();
    await this.settle();
  }

  async showing(name) {
    await expect(this.page.locator("#sample-name")).toHaveText(name);
    await expect(this.sample.element).toHaveAttribute("aria-busy", "false");
    await this.settle();
  }

  /** The output as it is on the screen, once it is done. */
  async result() {
    await this.settle();
    const side = async (id) => Number(await this.page.locator(id).inputValue());
    return this.output.read(await side("#width"), await side("#height"));
  }

  field(label) {
    // A material has tabs called Height too.
    if (label === "Height") return this.page.getByRole("spinbutton", { name: label, exact: true });
    return this.page.getByLabel(label, { exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name) {
    await this.button(name).click();
    await this.settle();
  }

  /** Types over a field's text. In Firefox, `fill` would not count as a change. */
  async type(label, value) {
    await this.field(label).selectText();
    await this.page.keyboard.type(String(value));
  }

  async set(label, value) {
    const field = this.field(label);
    const tag = await field.evaluate((element) => element.localName);
    if (tag === "select") await field.selectOption(value);
    else {
      await (tag === "textarea" ? field.fill(value) : this.type(label, value));
      await field.blur();
    }
    await this.settle();
  }

  async choose(group, name) {
    const radios = this.page.getByRole("radiogroup", { name: group, exact: true });
    await radios.getByRole("radio", { name, exact: true }).check();
  }

  async steerWith(tool, value) {
    await this.choose("Steering tool", tool);
    if (value !== undefined) await this.choose("Value to paint", value);
  }

  pick(files, opener = "Open") {
    const input = this.field(opener === "Open" ? "Files to open" : "Missing files");
    return upload(this.button(opener), input, files);
  }

  /** Opens a job with its files. */
  async open(job, files) {
    await this.pick({ ...files, "job.json": JSON.stringify(job) });
    await this.showing([job.tiles ?? job.samples].flat()[0]);
  }

  async download(label) {
    await this.page.locator("#download").click();
    return this.take(label);
  }

  /** Presses a button of the open download dialog. */
  take(label) {
    return download(this.button(label));
  }

  async link() {
    await this.button("Share").click();
    await expect(this.field("Link")).toBeVisible();
    const link = await this.field("Link").inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  /** The open work, as a link holds it. */
  async project() {
    const [, packed] = (await this.link()).split("#2.");
    return JSON.parse(gunzipSync(Buffer.from(packed, "base64url")));
  }
}

/** These files of `samples`, without their folders. */
export function samples(...paths) {
  return Object.fromEntries(paths.map((path) => [basename(path), readFileSync(sample(path))]));
}

export const MEADOW = samples("maps/meadow.tmx", "maps/meadow.tsx", "maps/meadow-tiles.png");
export const REALM = samples("maps/realm.tmx", "maps/realm-tiles.png");
/** Marks a test that `npm run test:firefox` runs too. */
export const MAIN_PATH = { tag: "@main" };
export const ROOMS = { samples: "rooms.png", size: "48x32", seed: 5 };
export const [WALL, FLOOR] = ["#1d1a2b", "#e8d5ae"];

/** An archive of these files. */
export function zipOf(files) {
  const entries = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]);
  return zipSync(Object.fromEntries(entries));
}

/** Writes files, or those in an archive, into the test's own folder, and returns that. */
export function lay(files, name = "files") {
  const folder = test.info().outputPath(name);
  for (const [path, bytes] of Object.entries(Buffer.isBuffer(files) ? unzipSync(files) : files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** The fragment of a link, as the first release made it. Links must open for good. */
export function firstLink(project) {
  const files = Object.entries(project.files).map(([path, it]) => [path, it.toString("base64url")]);
  const json = JSON.stringify({ ...project, files: Object.fromEntries(files) });
  return `#1.${gzipSync(json).toString("base64url")}`;
}

/** A small job, which starts sooner than the first example. */
const START = firstLink({
  name: "start",
  files: { "start.png": CHESS },
  job: { samples: ["start.png"], n: 2, size: "8x8", seed: 1 },
  keep: {},
  sketch: {},
  frozen: null,
  endless: false,
});

export const test = base.extend({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const { address, stop } = await serve();
      await use(address);
      stop();
    },
    { scope: "worker" },
  ],
  playground: async ({ page, context, address }, use) => {
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(address) && !url.startsWith("blob:")) faults.push(`a request to ${url}`);
    });
    const playground = new Playground(page);
    await playground.visit(address + START);
    await use(playground);
    expect(faults).toEqual([]);
  },
});

export { expect };
