import type { Diagnostic } from "./types.js";

/** A job failed. */
export class WavetileError extends Error {
  override readonly name = "WavetileError";

  constructor(
    readonly facts: Diagnostic,
    /** Files that were looked for and not given. */
    readonly missing: readonly string[] = [],
  ) {
    super(facts.message);
  }
}
