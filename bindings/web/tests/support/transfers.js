// Gives files to the page and takes its downloads. Playwright drives Firefox through WebDriver BiDi,
// where it hears of no download and cannot close a file chooser, so that takes other ways.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { firefoxOptions } from "./programs.js";

const isFirefox = (page) => page.context().browser().browserType().name() === "firefox";

/** Chooses files for the `input` that the `button` opens. */
export async function upload(button, input, files) {
  const given = Object.entries(files).map(([name, content]) => {
    return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  });
  if (isFirefox(button.page())) {
    await button.click({ trial: true });
    return input.setInputFiles(given);
  }
  const chooser = button.page().waitForEvent("filechooser");
  await button.click();
  return (await chooser).setFiles(given);
}

/** Presses the button, and returns the file that it downloads. */
export async function download(button) {
  if (isFirefox(button.page())) return downloadInto(firefoxOptions.downloadsPath, button);
  const started = button.page().waitForEvent("download");
  await button.click();
  const file = await started;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

async function downloadInto(folder, button) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await button.click();
  // Firefox writes a part file beside an empty one, and then moves it over that.
  const isWhole = (name) =>
    !name.endsWith(".part") && statSync(join(folder, name), { throwIfNoEntry: false })?.size > 0;
  await expect.poll(() => readdirSync(folder).map(isWhole)).toEqual([true]);
  const [name] = readdirSync(folder);
  return { name, bytes: readFileSync(join(folder, name)) };
}
