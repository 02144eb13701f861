// Links, saved work and jobs of the first release still open whole. They are written out here as
// that release wrote them, and must not follow later changes of the page.

import { prepare } from "wavetile";

import { changes } from "./support/pictures.js";
import {
  expect,
  firstLink,
  FLOOR,
  MAIN_PATH,
  MEADOW,
  samples,
  test,
  WALL,
  zipOf,
} from "./support/playground.js";

const [WIDTH, HEIGHT] = [48, 32];
const isRegrown = ([x, y]) => x >= 30 && x < 42 && y >= 10 && y < 22;

/** Work with a regrown part, and the names in the picture that the regrow started from. */
async function regrownWork(name, files, sample) {
  const job = { samples: [sample], size: `${WIDTH}x${HEIGHT}`, seed: 5 };
  // Another seed, so that only the saved picture can give these cells.
  const result = (await prepare({ ...job, seed: 99 }, files)).generate();
  const { cells } = JSON.parse(Buffer.from(result.encode("cells.json")["cells.json"]));
  const rows = cells[0].map((row) => row.map(String));
  const frozen = [rows.map((row, y) => row.map((it, x) => (isRegrown([x, y]) ? null : it)))];
  return { rows, project: { name, files, job, keep: {}, sketch: {}, frozen, endless: false } };
}

async function steeredRooms() {
  const { rows, project } = await regrownWork("rooms", samples("rooms.png"), "rooms.png");
  const keep = { "3,4": rows[4][3], "36,16": rows[16][36] };
  return { rows, project: { ...project, keep, sketch: { "35,15": FLOOR, "36,15": WALL } } };
}

/** The picture outside the regrown part, the marks and the sketch are all there. */
async function expectWhole(playground, { rows, project }) {
  await playground.showing("rooms.png");
  const shown = await playground.result();
  await expect(playground.problem).toBeHidden();
  expect(changes(rows, shown).filter((cell) => !isRegrown(cell))).toEqual([]);
  expect(shown[16][36]).toBe(rows[16][36]);
  const { keep, sketch, job } = await playground.project();
  expect({ keep, sketch, job }).toEqual({
    keep: project.keep,
    sketch: project.sketch,
    job: project.job,
  });
}

test("a link opens whole", MAIN_PATH, async ({ playground, address }) => {
  const work = await steeredRooms();
  await expectWhole(await playground.otherTab(address + firstLink(work.project)), work);
});

test("a link to a regrown Tiled map opens whole", async ({ playground, address }) => {
  const { rows, project } = await regrownWork("Meadow", MEADOW, "meadow.tmx");
  const other = await playground.otherTab(address + firstLink(project));
  const [shown] = JSON.parse((await other.download("JSON")).bytes).cells;
  const names = shown.map((row) => row.map(String));
  expect(changes(rows, names).filter((cell) => !isRegrown(cell))).toEqual([]);
});

test("saved work opens whole, with undo and redo", MAIN_PATH, async ({ playground, address }) => {
  const work = await steeredRooms();
  const saveAsFirstRelease = async ({ files, ...rest }) => {
    const bytes = Object.entries(files).map(([path, file]) => [path, Uint8Array.from(file)]);
    const present = { ...rest, files: Object.fromEntries(bytes) };
    const sized = (size) => ({ ...present, frozen: null, job: { ...present.job, size } });
    const timeline = { past: [sized("40x20")], present, future: [sized("44x24")] };
    const opening = indexedDB.open("wavetile", 1);
    await new Promise((done) => (opening.onsuccess = done));
    const transaction = opening.result.transaction("work", "readwrite");
    transaction.objectStore("work").clear();
    transaction.objectStore("work").put({ timeline, good: present }, location.pathname);
    await new Promise((done) => (transaction.oncomplete = done));
  };
  await playground.stored();
  const files = { "rooms.png": [...work.project.files["rooms.png"]] };
  await playground.page.evaluate(saveAsFirstRelease, { ...work.project, files });

  const other = await playground.otherTab(address);
  await expectWhole(other, work);
  await other.reload();
  await other.press("Redo");
  await expect(other.status).toHaveText("44 × 24");
  await other.press("Undo");
  await expectWhole(other, work);
  await other.press("Undo");
  await expect(other.status).toHaveText("40 × 20");
  expect(await other.recent()).toEqual(["rooms"]);
});

test("a downloaded job opens with its marks and its regrown part", async ({ playground }) => {
  const { rows, project } = await steeredRooms();
  const marker = "#ff00ff01";
  const cells = project.frozen.map((level) => level.map((row) => row.map((it) => it ?? marker)));
  const pins = Object.entries(project.keep).map((mark) => mark.join("="));
  const job = `version = 1
samples = ["rooms.png"]
output = ["rooms-output.png"]
size = "${WIDTH}x${HEIGHT}"
seed = 5
pin = ${JSON.stringify(pins)}
template = "playground-template.json"
free = "${marker}"`;
  const template = { "playground-template.json": JSON.stringify({ cells }) };
  await playground.pick({ "job.zip": zipOf({ ...project.files, ...template, "job.toml": job }) });
  await expectWhole(playground, { rows, project: { ...project, sketch: {} } });
});
