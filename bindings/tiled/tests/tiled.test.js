// Installs the extension as the manual says, and lets Tiled run `scenarios.mjs` beside it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { test } from "node:test";

const ROOT = join(import.meta.dirname, "../../..");
/** Only a hung Tiled takes this long. */
const PATIENCE_MS = 300_000;

/** @param {string} home */
function install(home) {
  const extension = join(home, "config/tiled/extensions/wavetile");
  const filter = (/** @type {string} */ path) => !path.endsWith("node_modules");
  cpSync(join(ROOT, "bindings/tiled"), extension, { recursive: true, filter });
  writeFileSync(join(extension, "z-test.mjs"), 'import "./tests/scenarios.mjs";');
  cpSync(join(ROOT, "samples/maps"), join(home, "maps"), { recursive: true });
  mkdirSync(join(home, "temporary"));
  // Otherwise Tiled asks its website for news and updates.
  const preferences = "[Install]\nCheckForUpdates=false\nDisplayNews=false\n";
  mkdirSync(join(home, "config/mapeditor.org"));
  writeFileSync(join(home, "config/mapeditor.org/tiled.conf"), preferences);
}

test("the extension in Tiled", async (context) => {
  // A shell would split this name, and run a part of it.
  const home = mkdtempSync(join(tmpdir(), "wavetile é; $(exit) #"));
  install(home);
  const tiled = spawn("/usr/bin/tiled", ["--new-instance", join(home, "maps/meadow.tmx")], {
    env: {
      HOME: home,
      LANG: "C.UTF-8",
      PATH: "/nowhere",
      QT_QPA_PLATFORM: "offscreen",
      TMPDIR: join(home, "temporary"),
      WAVETILE: process.env.WAVETILE ?? join(ROOT, "target/debug/wavetile"),
      XDG_CONFIG_HOME: join(home, "config"),
      XDG_RUNTIME_DIR: home,
    },
    stdio: ["ignore", "ignore", "pipe"],
    timeout: PATIENCE_MS,
  });
  const closed = once(tiled, "close");
  try {
    const lines = [];
    for await (const line of createInterface(tiled.stderr)) {
      lines.push(line);
      const [, json] = /scenario (\{.*)/.exec(line) ?? [];
      if (line.endsWith("scenarios ended")) break;
      if (!json) continue;
      const { name, failure } = JSON.parse(json);
      await context.test(name, () => assert.ok(!failure, failure));
    }
    assert.match(lines.at(-1) ?? "", /scenarios ended$/, lines.join("\n"));
    const left = readdirSync(join(home, "temporary"));
    assert.deepEqual(
      left.filter((name) => name.startsWith("wavetile")),
      []
    );
  } finally {
    tiled.kill();
    await closed;
    rmSync(home, { recursive: true });
  }
});
