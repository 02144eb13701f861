import { MAX_UNDOS } from "./limits.js";
import type { Project } from "./project.js";

export interface Timeline {
  past: Project[];
  present: Project;
  future: Project[];
}

/** The project, with undo and redo for every change to it. */
export class History {
  readonly #listeners: (() => void)[] = [];

  constructor(public timeline: Timeline) {}

  get project(): Project {
    return this.timeline.present;
  }

  /** Calls `listener` now and after each change. */
  follow(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  commit(project: Project): void {
    const { past, present } = this.timeline;
    this.#go({ past: [...past, present].slice(-MAX_UNDOS), present: project, future: [] });
  }

  undo(): void {
    const { past, present, future } = this.timeline;
    const last = past.at(-1);
    if (last) this.#go({ past: past.slice(0, -1), present: last, future: [present, ...future] });
  }

  redo(): void {
    const { past, present, future } = this.timeline;
    const [next, ...rest] = future;
    if (next) this.#go({ past: [...past, present], present: next, future: rest });
  }

  #go(timeline: Timeline): void {
    this.timeline = timeline;
    for (const listener of this.#listeners) listener();
  }
}
