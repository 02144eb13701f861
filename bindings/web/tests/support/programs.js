// The programs that tests start: the browser, the page's server and the command.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const WEB = resolve(import.meta.dirname, "../..");
export const sample = (path) => resolve(WEB, "../../samples", path);
export const built = (profile) =>
  process.env.WAVETILE ??
  resolve(WEB, "../..", process.env.CARGO_TARGET_DIR ?? "target", profile, "wavetile");

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
};

export const firefoxOptions = {
  executablePath: process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"),
  downloadsPath: join(WEB, "test-results/downloads"),
  // That panel would take the keyboard.
  firefoxUserPrefs: { "browser.download.alwaysOpenPanel": false },
};

/** Serves `dist` on a free port, and not at the root, since it must work under any path. */
export async function serve() {
  const env = { ...process.env, PORT: "0", BASE: "/any/path/" };
  const server = spawn(process.execPath, ["scripts/serve.js"], { cwd: WEB, env });
  const [line] = await once(server.stdout, "data");
  return { address: /http\S+/.exec(line)[0], stop: () => server.kill() };
}

/** Runs the command in `cwd`, and returns what it prints. */
export function command(cwd, ...flags) {
  return execFileSync(built("debug"), flags, { cwd, encoding: "utf8", stdio: "pipe" });
}
