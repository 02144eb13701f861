// The npm package, in Node.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { decode, encode } from "fast-png";
import { check, loadJob, prepare, saveJob, WavetileError } from "wavetile";

import { expect, FLOOR, lay, MEADOW, ROOMS, samples, test } from "./support/playground.js";
import { command, WEB } from "./support/programs.js";

const FILES = samples("rooms.png");

async function thrownBy(work) {
  try {
    await work();
  } catch (error) {
    return error;
  }
  throw new Error("it did not fail");
}

test("the module is at most 4.5 MB", () => {
  expect(statSync(`${WEB}/lib/wavetile.wasm`).size).toBeLessThanOrEqual(4_500_000);
});

test("the tarball runs its README's example in an empty project, with types", () => {
  // Outside this package, whose own name would resolve without the tarball.
  const cwd = mkdtempSync(join(tmpdir(), "wavetile-"));
  const run = (program, ...flags) =>
    execFileSync(program, flags, { cwd, encoding: "utf8", stdio: "pipe" });
  try {
    writeFileSync(`${cwd}/package.json`, '{ "type": "module" }');
    run("npm", "install", "--offline", "--no-audit", run("npm", "pack", WEB, "--silent").trim());
    const [, example] = /```js\n(.*?)```/s.exec(
      readFileSync(`${cwd}/node_modules/wavetile/README.md`, "utf8"),
    );
    writeFileSync(`${cwd}/map.js`, example);
    const map = run(process.execPath, "map.js");
    expect(
      map
        .trim()
        .split("\n")
        .map((row) => row.length),
    ).toEqual(Array(12).fill(40));
    expect(new Set(map)).toEqual(new Set("#.\n"));
    const strictly = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext", "map.js"];
    run(`${WEB}/node_modules/.bin/tsc`, ...strictly);
  } finally {
    rmSync(cwd, { recursive: true });
  }
});

test("a material's map follows the origins in its own depth", async () => {
  const { width, height } = decode(FILES["rooms.png"]);
  const data = Uint16Array.from({ length: width * height }, (_, at) => 9 * at);
  const files = { ...FILES, "h.png": encode({ width, height, data, channels: 1, depth: 16 }) };
  const job = { samples: "rooms.png", with: { "h.png": "height" }, n: "soft", size: 12 };
  const result = (await prepare(job, files)).generate();
  const [heights, origins] = [result.bitmap("height"), result.origins().data];
  const expected = heights.data.map((_, at) => data[origins[3 * at + 1] * width + origins[3 * at]]);
  expect(heights).toEqual({ width: 12, height: 12, channels: 1, data: expected });
  expect(heights.data).toBeInstanceOf(Uint16Array);
  expect(result.bitmap().data).toBeInstanceOf(Uint8Array);
});

test("a prepared job generates, reports progress and can be cancelled", async () => {
  const prepared = await prepare({ ...ROOMS, size: [200, 150], pin: { "3,4": FLOOR } }, FILES);
  const fractions = [];
  const result = prepared.generate({ onProgress: (fraction) => fractions.push(fraction) });
  expect(result.names()[result.cells[4 * 200 + 3]]).toBe(FLOOR);
  expect(result.pixels().data).toHaveLength(4 * 200 * 150);
  expect(new Set(fractions).size).toBeGreaterThan(2);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));

  const cancelled = await thrownBy(() => prepared.generate({ onProgress: () => false }));
  expect(cancelled.facts.status).toBe("gave_up");
  const raise = () => {
    throw new RangeError("from the caller");
  };
  expect(() => prepared.generate({ onProgress: raise })).toThrow(RangeError);
  expect(prepared.generate().cells.join()).toBe(result.cells.join());
  prepared.free();
  expect(() => prepared.generate()).toThrow(/freed/);
});

test("streamed chunks join into a legal map", async () => {
  const prepared = await prepare(ROOMS, FILES);
  const [west, east] = [
    ...prepared.chunks([
      [-1, 0],
      [0, 0],
    ]),
  ].map(({ result }) => result.cells);
  const row = (cells, y) => [...cells.subarray(48 * y, 48 * (y + 1))];
  const judge = (...pieces) => {
    const cells = Array.from({ length: 32 }, (_, y) => pieces.map((piece) => row(piece, y))).flat(
      2,
    );
    return prepared.adapt({ size: "96x32" }).check({ width: 96, height: 32, depth: 1, cells });
  };
  expect(judge(west, east).status).toBe("ok");
  expect(judge(east, west).misfits[0].cell.x).toBeGreaterThan(44);
});

test("an edit changes only its region", async () => {
  const result = (await prepare(ROOMS, FILES)).generate();
  const before = result.cells;
  result.edit({ x: 10, y: 0, width: 24, height: 32, seed: 3, pins: [`20,15=${FLOOR}`] });
  const columns = [...before.keys()]
    .filter((at) => before[at] !== result.cells[at])
    .map((at) => at % 48);
  expect(columns.length).toBeGreaterThan(0);
  expect(columns.filter((x) => x < 10 || x >= 34)).toEqual([]);
  expect(result.names()[result.cells[15 * 48 + 20]]).toBe(FLOOR);
});

test("inspect and check report what the command does", async () => {
  const prepared = await prepare(ROOMS, FILES);
  const files = { ...FILES, ...prepared.generate().encode("out.png") };
  const json = (...flags) => JSON.parse(command(lay(files), ...flags, "--json"));
  expect(prepared.inspect()).toMatchObject(json("inspect", "rooms.png"));
  const verdict = await check("out.png", { samples: "rooms.png" }, files);
  expect(verdict).toMatchObject(json("check", "out.png", "--against", "rooms.png"));
  expect(verdict.status).toBe("ok");
});

test("an error has the facts of --json, and its remedy works", async () => {
  const files = { "chess.txt": "ab\nba\n" };
  const job = { samples: "chess.txt", n: 2, size: 5, periodic: true, seed: 1 };
  const prepared = await prepare(job, files);
  const error = await thrownBy(() => prepared.generate());
  const folder = lay({ ...files, "job.toml": await saveJob(prepared.job, "job.toml") });
  const { stdout } = await thrownBy(() =>
    command(folder, "run", "job.toml", "-o", "out.txt", "--json"),
  );
  expect(error).toBeInstanceOf(WavetileError);
  expect(error.facts.status).toBe("impossible");
  const remedies = error.facts.remedies.map(({ text }) => text);
  expect({ ...error.facts, remedies }).toEqual(JSON.parse(stdout));
  expect(prepared.adapt(error.facts.remedies[0].edits).generate().cells).toHaveLength(25);
});

test("bad input is refused by name", async () => {
  const refusal = (job, files = FILES) => thrownBy(() => prepare(job, files));
  const lacking = await refusal({ input: "meadow.tmx" }, { "meadow.tmx": MEADOW["meadow.tmx"] });
  expect(lacking.missing).toEqual(["meadow.tsx"]);
  expect((await refusal({ ...ROOMS, periodc: true })).message).toContain("periodic");
  expect((await refusal({ ...ROOMS, timeout: 1 })).message).toContain("clock");
  expect((await refusal({ ...ROOMS, size: 1e6 })).facts.status).toBe("bad_usage");
  expect((await refusal(ROOMS, { "rooms.png": 7 })).message).toContain("rooms.png");
});

test("a graph is filled", async () => {
  const files = samples("graphs/colours.toml", "graphs/provinces.json");
  const result = (
    await prepare({ tiles: "colours.toml", graph: "provinces.json" }, files)
  ).generate();
  const { nodes } = JSON.parse(Buffer.from(result.encode("out.json")["out.json"]));
  const { edges } = JSON.parse(files["provinces.json"]);
  expect(edges.filter(([from, to]) => !nodes[from] || nodes[from] === nodes[to])).toEqual([]);
});

test("a job file runs", async () => {
  const files = { ...FILES, "jobs/a.toml": 'samples = ["../rooms.png"]\noutput = ["a.png"]' };
  const prepared = await prepare(await loadJob("jobs/a.toml", files), files);
  expect(prepared.run()).toEqual(prepared.generate().encode("jobs/a.png"));
});
