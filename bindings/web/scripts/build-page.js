// Fills dist with the page, the module, the gallery's files and their thumbnails.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

import { build } from "esbuild";
import { encode } from "fast-png";
import { jobSchema, prepare } from "wavetile";

/** Twice the size at which it is shown. */
const THUMBNAIL = { width: 208, height: 120 };

/** The middle of a picture, or its foot if it stands on the ground. */
function thumbnail(result) {
  const picture = result.pixels();
  const { width, height } = THUMBNAIL;
  const [cellWidth, isPhoto] = [picture.width / result.width, result.valueCount > 256];
  const wanted = cellWidth > 1 ? Math.min(1, 8 / cellWidth) : isPhoto ? 1 : 4;
  const zoom = Math.max(wanted, width / picture.width, height / picture.height);
  const left = (picture.width - width / zoom) / 2;
  const top = (picture.height - height / zoom) / (result.job.ground ? 1 : 2);
  const source = new Uint32Array(picture.data.buffer);
  const pixels = Uint32Array.from({ length: width * height }, (_, index) => {
    const x = Math.floor(left) + Math.floor((index % width) / zoom);
    const y = Math.floor(top) + Math.floor(index / width / zoom);
    return source[y * picture.width + x];
  });
  return encode({ width, height, data: new Uint8Array(pixels.buffer) });
}

const keys = Object.entries((await jobSchema()).properties);
const applies = Object.fromEntries(keys.map(([name, key]) => [name, key["x-applies"]]));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { main: "page/main.ts", worker: "page/worker/main.ts", style: "page/style.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { APPLIES: JSON.stringify(applies) },
});
const markup = (name) => readFileSync(`page/${name}`, "utf8");
const html = markup("index.html").replace(/<!-- include (\S+) -->/g, (_, name) => markup(name));
writeFileSync("dist/index.html", html);
for (const path of ["page/logo.svg", "lib/wavetile.wasm"]) {
  cpSync(path, `dist/${basename(path)}`);
}
cpSync("../../LICENSE", "lib/LICENSE");

mkdirSync("dist/thumbnails");
const examples = JSON.parse(readFileSync("page/examples.json", "utf8"));
for (const [index, { files, job }] of examples.entries()) {
  for (const path of files) cpSync(`../../samples/${path}`, `dist/samples/${path}`);
  const read = files.map((path) => [basename(path), readFileSync(`dist/samples/${path}`)]);
  const result = (await prepare(job, Object.fromEntries(read))).generate();
  writeFileSync(`dist/thumbnails/${index}.png`, thumbnail(result));
}
