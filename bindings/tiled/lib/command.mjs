// Finds and runs the `wavetile` command. Arguments go to it as a list, never through a shell.

import { dialogs } from "./dialogs.mjs";
import { readText, writeText } from "./files.mjs";

/** Tiled cannot be used while the command runs, so a run is given up after this many seconds. */
const TIMEOUT = 60;

/**
 * What `--json` prints.
 * @typedef {{ status: string, message: string, cell?: point | null, warnings?: string[] }} Report
 */

/** The tests put a counter in its place. */
export const seeds = { next: () => Math.floor(Math.random() * 2 ** 32) };

/** Something to tell the user, with the cell that it is about, if any. */
export class Failure {
  /**
   * @param {string} message
   * @param {point | null} [cell]
   * @param {boolean} [isImpossible] Whether the rules allow no result.
   */
  constructor(message, cell = null, isImpossible = false) {
    this.isImpossible = isImpossible;
    this.message = message;
    this.cell = cell;
  }
}

/**
 * Starts the command from where the user once said it is, or from the PATH, or else asks.
 * @param {Process} process
 * @param {string[]} flags
 */
function start(process, flags) {
  // It lies beside the extensions, because a change among them makes Tiled reload all scripts.
  const note = FileInfo.joinPaths(FileInfo.path(tiled.extensionsPath), "wavetile-path.txt");
  if (File.exists(note) && process.start(readText(note).trim(), flags)) return;
  if (process.start("wavetile", flags)) return;
  const answer = dialogs.prompt("The wavetile command is not on the PATH. Its full path:", "");
  // Windows puts quotes around a copied path.
  const program = answer.replace(/^"(.*)"$/, "$1");
  if (!program || !process.start(program, flags)) {
    throw new Failure(`Cannot start ${program || "wavetile"}. Install it, and try again.`);
  }
  writeText(note, program);
}

/**
 * Runs `wavetile generate` in `folder` with a new seed, and returns its warnings.
 * @param {string} folder
 * @param {string[]} flags
 * @returns {string[]}
 */
export function generate(folder, flags) {
  const process = new Process();
  try {
    process.workingDirectory = folder;
    process.codec = "UTF-8";
    start(process, [
      "generate",
      "--json",
      `--seed=${seeds.next()}`,
      `--timeout=${TIMEOUT}`,
      ...flags,
    ]);
    process.waitForFinished(-1);
    const printed = process.readStdOut();
    if (!printed.startsWith("{")) throw new Failure(`wavetile failed. ${process.readStdErr()}`);
    /** @type {Report} */
    const report = JSON.parse(printed);
    if (process.exitCode !== 0)
      throw new Failure(report.message, report.cell, report.status === "impossible");
    return report.warnings || [];
  } finally {
    process.close();
  }
}
