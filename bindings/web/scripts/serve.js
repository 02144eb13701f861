// Serves dist to this machine alone. PORT picks the port, and BASE a path to serve it under.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};
const { PORT = "8080", BASE = "/" } = process.env;

const paths = readdirSync("dist", { recursive: true });
const files = new Map(
  paths
    .filter((path) => statSync(`dist/${path}`).isFile())
    .map((path) => [BASE + path.replaceAll("\\", "/"), `dist/${path}`]),
).set(BASE, "dist/index.html");

const server = createServer((request, response) => {
  const file = files.get(request.url.split("?")[0]);
  if (!file) return response.writeHead(404).end("Not found");
  response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(readFileSync(file));
});
server.on("error", (error) => {
  console.error(`error: cannot serve: ${error.message}; set PORT to a free port`);
  process.exit(1);
});
server.listen(Number(PORT), "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${server.address().port}${BASE} (Ctrl-C stops)`);
});
