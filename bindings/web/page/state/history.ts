import { MAX_UNDOS } from "./limits.js";
import type { Project } from "./project.js";

export interface Timeline {
  past: Project[];
  present: Project;
  future: Project[];
}

/** The project, with undo and redo for every change to it. */
export class History {
  /** Whether the last change went on with a gesture, so that more are likely to follow. */
  isMidGesture = false;
  #gesture: symbol | undefined;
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

  /** Changes in a row that have the same `gesture` make one undo step. */
  commit(project: Project, gesture?: symbol): void {
    const { past, present } = this.timeline;
    const goesOn = gesture !== undefined && gesture === this.#gesture;
    const steps = goesOn ? past : [...past, present].slice(-MAX_UNDOS);
    this.change({ past: steps, present: project, future: [] }, gesture);
  }

  undo(): void {
    const { past, present, future } = this.timeline;
    const last = past.at(-1);
    if (last) this.change({ past: past.slice(0, -1), present: last, future: [present, ...future] });
  }

  redo(): void {
    const { past, present, future } = this.timeline;
    const [next, ...rest] = future;
    if (next) this.change({ past: [...past, present], present: next, future: rest });
  }

  protected change(timeline: Timeline, gesture?: symbol): void {
    this.isMidGesture = gesture !== undefined && gesture === this.#gesture;
    [this.timeline, this.#gesture] = [timeline, gesture];
    for (const listener of this.#listeners) listener();
  }
}
