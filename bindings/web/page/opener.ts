// Opens one document after another. A later choice always wins over a slower, earlier one.

import { button, element } from "./dom.js";
import { attempt, hush, tellBriefly } from "./notice.js";
import type { Summary } from "./state/storage.js";
import type { Opened, Workspace } from "./state/workspace.js";
import { Cancelled, Client } from "./worker/client.js";

/** Runs the tasks of one choice, and ends them if another is made. */
export type Run = Client["run"];

export class Opener {
  readonly #client = new Client();
  #latest: symbol | undefined;

  constructor(readonly work: Workspace) {
    button("opening-cancel").onclick = () => this.#begin(undefined);
  }

  /** While it is true, what is on the screen is about to go. */
  get isBusy(): boolean {
    return this.#latest !== undefined;
  }

  /** `make` gives nothing if it has changed the open document instead. */
  open(name: string, make: (run: Run) => Promise<Opened | undefined>): void {
    const choice = Symbol(name);
    const isWanted = () => this.#latest === choice;
    const run: Run = (...task) =>
      isWanted() ? this.#client.run(...task) : Promise.reject(new Cancelled());
    this.#begin(choice);
    hush();
    attempt(async () => {
      try {
        const opened = await make(run);
        const { summary, timeline } = this.work;
        if (opened) await this.work.open(opened, isWanted);
        if (isWanted() && this.work.summary.id !== summary.id && timeline.past.length > 0) {
          const take = () => this.resume(summary);
          tellBriefly(`Your work on ${summary.name} is under Recent.`, { label: "Go back", take });
        }
      } catch (error) {
        if (isWanted()) throw error;
      } finally {
        if (isWanted()) this.#begin(undefined);
      }
    });
  }

  resume(summary: Summary): void {
    this.open(summary.name, () => this.work.load(summary));
  }

  #begin(choice: symbol | undefined): void {
    this.#latest = choice;
    this.#client.cancel();
    element("opening").hidden = choice === undefined;
    element("opening-text").textContent = `Opening ${choice?.description ?? ""}…`;
  }
}
