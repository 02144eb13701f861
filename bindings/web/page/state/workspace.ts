// The open document, and the way to the others. Only one tab writes to a document: any other tab
// that changes it gets a copy of its own.

import { History, type Timeline } from "./history.js";
import type { Project } from "./project.js";
import * as storage from "./storage.js";
import type { Stored, Summary, Work } from "./storage.js";
import { lock, type Release, setTabState, tabState } from "./tab.js";

/** No other tab can have a document that `isNew`. */
export type Opened = Stored & { isNew?: boolean };

export function newDocument(project: Project, isUntouched = false): Opened {
  const summary = { id: storage.newId(), name: project.name, time: Date.now(), isUntouched };
  return { summary, work: { timeline: { past: [], present: project, future: [] } }, isNew: true };
}

/** The document that this tab had before a reload, or else the latest of any tab. */
export async function lastDocument(): Promise<Stored | undefined> {
  const adopted = await storage.adoptFirstSlot();
  const own = await storage.load(tabState()?.id ?? "");
  return own ?? adopted ?? storage.load((await storage.summaries())[0]?.id ?? "");
}

export class Workspace extends History {
  summary: Summary;
  good: Work["good"];
  /** Counts the documents that were opened, so that a view can tell a new one from a change. */
  visit = 0;
  /** The document that was open before, if it was worth keeping. */
  previous: Summary | undefined;
  /** Nothing while the document belongs to another tab. */
  #lock: Promise<Release | undefined> | undefined;
  #isStored = false;
  /** Documents for which the storage had no room last as long as the tab. */
  readonly #unsaved = new Map<string, Stored>();

  private constructor(
    { summary, work }: Stored,
    readonly onSaved: (isSaved: boolean) => void,
  ) {
    super(work.timeline);
    this.summary = summary;
  }

  static async start(stored: Opened, onSaved: (isSaved: boolean) => void): Promise<Workspace> {
    const workspace = new Workspace(stored, onSaved);
    await workspace.open(stored, () => true);
    return workspace;
  }

  /** Shows another document, if that is still wanted once it is known who has it. */
  async open({ summary, work, isNew }: Opened, isWanted: () => boolean): Promise<void> {
    if (this.visit > 0 && summary.id === this.summary.id) return;
    const locking = lock(summary.id);
    const release = await locking;
    if (!isWanted()) {
      release?.();
      return;
    }
    if (this.visit++ > 0) this.#leave();
    [this.summary, this.good] = [{ ...summary, time: Date.now() }, work.good];
    [this.#lock, this.#isStored] = [release || isNew ? locking : undefined, false];
    setTabState({ id: summary.id, isSaved: true });
    super.change(work.timeline);
    this.#save();
  }

  /** The documents that are worth going back to, the latest first. */
  async recent(): Promise<Summary[]> {
    const stored = await storage.summaries().catch(() => []);
    const all = [...stored, ...[...this.#unsaved.values()].map((it) => it.summary), this.summary];
    const latest = [...new Map(all.map((summary) => [summary.id, summary])).values()];
    return latest.filter(({ isUntouched }) => !isUntouched).sort((a, b) => b.time - a.time);
  }

  async load({ id, name }: Summary): Promise<Stored> {
    const stored = this.#unsaved.get(id) ?? (await storage.load(id));
    if (!stored) throw new Error(`${name} is no longer kept in this browser.`);
    return stored;
  }

  /** Returns the way to bring it back. */
  async remove(summary: Summary): Promise<() => Promise<void>> {
    const { work } = await this.load(summary);
    if (this.previous?.id === summary.id) this.previous = undefined;
    this.#unsaved.delete(summary.id);
    await storage.remove(summary.id);
    return () => storage.save(summary, work);
  }

  /** Keeps something beside the project, outside undo. Typed text is work, and so is never shared. */
  note(changes: Pick<Summary, "thumbnail" | "draft" | "place">): void {
    if (changes.draft !== undefined) this.#touch();
    this.summary = { ...this.summary, ...changes };
    this.#save(!this.#isStored);
  }

  /** A result that took steps is worth a write, since a reload would otherwise take them all again. */
  noteResult(good: NonNullable<Work["good"]>): void {
    this.good = good;
    if (good.known) this.#save();
  }

  protected override change(timeline: Timeline, gesture?: symbol): void {
    this.#touch();
    super.change(timeline, gesture);
    this.#save();
  }

  #touch(): void {
    if (!this.#lock) {
      this.summary = { ...this.summary, id: storage.newId() };
      [this.#lock, this.#isStored] = [lock(this.summary.id), false];
      setTabState({ id: this.summary.id, isSaved: true });
    }
    this.summary = { ...this.summary, time: Date.now(), isUntouched: false };
  }

  #leave(): void {
    const { summary } = this;
    if (!summary.isUntouched) this.previous = summary;
    else if (this.#lock) storage.remove(summary.id).catch(() => undefined);
    void this.#lock?.then((release) => release?.());
  }

  #save(withWork = true): void {
    if (!this.#lock) return;
    const stored = { summary: this.summary, work: { timeline: this.timeline, good: this.good } };
    const { id, isUntouched } = stored.summary;
    const report = (isSaved: boolean) => {
      if (isSaved && !withWork) return;
      if (isSaved) this.#unsaved.delete(id);
      else this.#unsaved.set(id, stored);
      if (id !== this.summary.id) return;
      this.#isStored = isSaved;
      if (isUntouched) return;
      setTabState({ id, isSaved });
      this.onSaved(isSaved);
    };
    storage.save(stored.summary, withWork ? stored.work : undefined).then(
      () => report(true),
      () => report(false),
    );
  }
}
