// Solves the project after each change, and knows which project the result on the screen is of.

import type { Project } from "../state/project.js";
import type { Step } from "../state/steps.js";
import type { Workspace } from "../state/workspace.js";
import { Cancelled, Client } from "../worker/client.js";
import type { Known, Order } from "../worker/growing.js";
import type { Recipe } from "../worker/guides.js";
import type { Solution } from "../worker/solution.js";

export interface Shown {
  project: Project;
  solution: Solution;
}

/** While a key is held or text is typed, solving waits this long for the next change. */
const GESTURE_MILLISECONDS = 250;
/** Each holds a whole picture. Undo goes further back too, but then takes all steps again. */
const MAX_RECIPES = 12;

export class Solver {
  /** The last good result of the open document. */
  shown: Shown | undefined;
  /** Why the project as it is now has no result. */
  failure: Error | undefined;
  isSolving = true;
  /** Its worker holds the result, so other tasks about that are quickest here. */
  readonly client = new Client();
  onProgress: ((fraction: number) => void) | undefined;
  readonly #listeners: (() => void)[] = [];
  /** By a project's last step, which stands for all that came before it. */
  readonly #recipes = new Map<Step, Recipe>();
  #solving: Promise<void> = Promise.resolve();
  #latest: symbol | undefined;
  #visit = 0;

  constructor(readonly work: Workspace) {
    work.follow(() => {
      this.#solving = this.#solve();
    });
  }

  /** Whether the result on the screen is that of the project as it is now. */
  get isCurrent(): boolean {
    return this.shown?.project === this.work.project && !this.failure;
  }

  /** Calls `listener` now, and whenever a solve starts or ends. */
  follow(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Waits until the project as it is then has a result or a failure. */
  async settled(): Promise<void> {
    while (this.isSolving) await this.#solving;
  }

  order(project = this.work.project): Order {
    const index = project.steps.findLastIndex((step) => this.#recipes.has(step));
    const step = project.steps[index];
    const recipe = step && this.#recipes.get(step);
    return { project, known: recipe && { steps: index + 1, recipe } };
  }

  /** For a failure that shows only after the solve, as in a far piece of an endless world. */
  fail(error: Error): void {
    this.failure = error;
    this.#announce();
  }

  async #solve(): Promise<void> {
    const { project, good, visit, isMidGesture } = this.work;
    const own = (this.#latest = Symbol());
    const isNewDocument = visit !== this.#visit;
    if (isNewDocument) {
      this.#recipes.clear();
      [this.#visit, this.shown] = [visit, undefined];
      if (good) this.#remember(good.project, good.known);
    }
    this.client.cancel();
    [this.isSolving, this.failure] = [true, undefined];
    this.#announce();
    if (isMidGesture) await new Promise((done) => setTimeout(done, GESTURE_MILLISECONDS));

    const failure = await this.#show(project, own);
    // Work that was left failing comes back with the last good result under it.
    if (failure && isNewDocument && good && good.project !== project)
      await this.#show(good.project, own);
    if (this.#latest !== own) return;
    [this.isSolving, this.failure] = [false, failure];
    this.#announce();
  }

  /** Returns the failure, if there is one. */
  async #show(project: Project, own: symbol): Promise<Error | undefined> {
    try {
      if (this.#latest !== own) return undefined;
      const solution = await this.client.run("solve", this.order(project), (done) =>
        this.onProgress?.(done),
      );
      if (this.#latest !== own) return undefined;
      const steps = project.endless ? 0 : project.steps.length;
      const known = steps > 0 ? { steps, recipe: solution.recipe } : undefined;
      this.#remember(project, known);
      this.shown = { project, solution };
      this.work.noteResult({ project, known });
      return undefined;
    } catch (error) {
      return error instanceof Cancelled ? undefined : (error as Error);
    }
  }

  #remember({ steps }: Project, known: Known | undefined): void {
    const last = steps.at(-1);
    if (!last || !known) return;
    this.#recipes.delete(last);
    this.#recipes.set(last, known.recipe);
    const [oldest = last] = this.#recipes.keys();
    if (this.#recipes.size > MAX_RECIPES) this.#recipes.delete(oldest);
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
