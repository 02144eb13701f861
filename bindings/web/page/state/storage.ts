// Keeps each document in the browser's own database, as a small summary and the work itself.

import type { Known } from "../worker/growing.js";
import { type FirstProject, upgraded } from "./first-format.js";
import type { Timeline } from "./history.js";
import type { Project } from "./project.js";

export interface Summary {
  id: string;
  name: string;
  /** When it was last opened or changed. */
  time: number;
  /** An example or a blank drawing that was only looked at, and so goes when the user leaves it. */
  isUntouched: boolean;
  thumbnail?: ImageData | undefined;
  /** Text in the job box that has not been applied. */
  draft?: string | undefined;
  /** The middle of the view of an endless world, in cells, and a cell's width in pixels. */
  place?: { x: number; y: number; zoom: number } | undefined;
}

export interface Work {
  timeline: Timeline;
  /** The last project that gave a result, and the short way to that result. */
  good?: { project: Project; known: Known | undefined } | undefined;
}

export interface Stored {
  summary: Summary;
  work: Work;
}

const STORE = "work";
/** Copies of the page under other paths keep their own work. */
const HOME = new URL(".", location.href).pathname;

const keyOf = (part: keyof Stored, id: string) => [HOME, part, id];

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function failure(error: DOMException | null): Error {
  return error ?? new Error("the browser's storage failed");
}

let database: Promise<IDBDatabase> | undefined;

/** Ends when the transaction does, because a full disk fails only then. */
async function transact<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => T) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("wavetile", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(failure(opening.error));
  });
  const transaction = (await database).transaction(STORE, mode);
  const used = use(transaction.objectStore(STORE));
  return new Promise<T>((resolve, reject) => {
    transaction.oncomplete = () => resolve(used);
    transaction.onabort = () => reject(failure(transaction.error));
  });
}

/** The latest first. */
export async function summaries(): Promise<Summary[]> {
  const range = IDBKeyRange.bound(keyOf("summary", ""), keyOf("summary", "\uffff"));
  const { result } = await transact("readonly", (store) => store.getAll(range));
  return (result as Summary[]).sort((a, b) => b.time - a.time);
}

export async function load(id: string): Promise<Stored | undefined> {
  const [summary, work] = await transact(
    "readonly",
    (store) =>
      [
        store.get(keyOf("summary", id)) as IDBRequest<Summary | undefined>,
        store.get(keyOf("work", id)) as IDBRequest<Work | undefined>,
      ] as const,
  );
  return summary.result && work.result && { summary: summary.result, work: work.result };
}

export async function save(summary: Summary, work?: Work): Promise<void> {
  await transact("readwrite", (store) => {
    store.put(summary, keyOf("summary", summary.id));
    if (work) store.put(work, keyOf("work", summary.id));
    // Otherwise a reload right after a stroke could abort the write.
    store.transaction.commit();
  });
}

export async function remove(id: string): Promise<void> {
  await transact("readwrite", (store) => {
    store.delete(keyOf("summary", id));
    store.delete(keyOf("work", id));
  });
}

interface FirstSlot {
  timeline: { past: FirstProject[]; present: FirstProject; future: FirstProject[] };
}

/** The first format had one slot for all work. Makes a document of that, and returns it. */
export async function adoptFirstSlot(): Promise<Stored | undefined> {
  let adopted: Stored | undefined;
  const adopting = transact("readwrite", (store) => {
    const slot = store.get(HOME) as IDBRequest<FirstSlot | undefined>;
    slot.onsuccess = () => {
      if (!slot.result) return;
      const { past, present, future } = slot.result.timeline;
      const summary = { id: newId(), name: present.name, time: Date.now(), isUntouched: false };
      const timeline = {
        past: past.map(upgraded),
        present: upgraded(present),
        future: future.map(upgraded),
      };
      adopted = { summary, work: { timeline } };
      store.put(summary, keyOf("summary", summary.id));
      store.put(adopted.work, keyOf("work", summary.id));
      store.delete(HOME);
    };
  });
  // If there is no room for the copy, the slot stays as it was, and the work still opens.
  await adopting.catch(() => undefined);
  return adopted;
}
