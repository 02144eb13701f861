// The module against the command on one thread, from input files to an output file, in CPU time.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { prepare } from "wavetile";

import { built, sample, WEB } from "../tests/support/programs.js";

const RUNS = 3;
const JOBS = [
  ["generate", "rooms.png", 768, "png"],
  ["generate", "village.png", 384, "png"],
  ["generate", "coast.png", 384, "png"],
  ["generate", "shaded/cobbles.png", 256, "png"],
  ["generate", "maps/meadow.tmx", 384, "tmx"],
  ["tiles", "tilesets/dungeon/dungeon.json", 768, "csv"],
  ["tiles", "tilesets/terrain/terrain.json", 256, "vox"],
];

function nativeSeconds(flags) {
  const script = 'TIMEFORMAT="%3U %3S"; { time "$@" 2>/dev/null; } 2>&1';
  const times = execFileSync("bash", ["-c", script, "-", built("release"), ...flags]);
  return String(times)
    .split(" ")
    .reduce((sum, time) => sum + Number(time), 0);
}

async function moduleSeconds(job, files) {
  const started = process.cpuUsage();
  const prepared = await prepare(job, files);
  prepared.run();
  prepared.free();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1e6;
}

const module = readFileSync(`${WEB}/lib/wavetile.wasm`);
const megabytes = (bytes) => (bytes.length / 1e6).toFixed(2);
console.log(`${megabytes(module)} MB, ${megabytes(gzipSync(module))} MB gzipped\n`);
console.log("| Input | Side | Command | Module | Ratio |\n|---|---|---|---|---|");
const scratch = mkdtempSync(join(tmpdir(), "wavetile-"));
for (const [verb, path, size, format] of JOBS) {
  const [input, output] = [sample(path), join(scratch, `out.${format}`)];
  const beside = readdirSync(dirname(input)).map((name) => join(dirname(input), name));
  const files = beside.filter((at) => statSync(at).isFile()).map((at) => [at, readFileSync(at)]);
  const flags = [verb, input, "-o", output, `--size=${size}`, "--seed=1", "--threads=1"];
  let [native, wasm] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    native = Math.min(native, nativeSeconds(flags));
    const job = { input, output, size, seed: 1 };
    wasm = Math.min(wasm, await moduleSeconds(job, Object.fromEntries(files)));
  }
  const figures = [`${native.toFixed(2)} s`, `${wasm.toFixed(2)} s`, (wasm / native).toFixed(1)];
  console.log(`| \`${path}\` | ${size} | ${figures.join(" | ")} |`);
}
rmSync(scratch, { recursive: true });
