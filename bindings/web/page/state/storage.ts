// Keeps the work across a reload, in the browser's own database.

import type { Timeline } from "./history.js";
import type { Project } from "./project.js";

export interface Saved {
  timeline: Timeline;
  /** The last project that gave a result. */
  good: Project | undefined;
}

const STORE = "work";
/** Copies of the page under other paths keep their own work. */
const KEY = new URL(".", location.href).pathname;

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the browser's storage failed"));
  });
}

let database: Promise<IDBDatabase> | undefined;

async function store(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const opening = indexedDB.open("wavetile", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = settled(opening);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

export async function restore(): Promise<Saved | undefined> {
  return (await settled((await store("readonly")).get(KEY))) as Saved | undefined;
}

export async function save(saved: Saved): Promise<void> {
  const work = await store("readwrite");
  const request = work.put(saved, KEY);
  // Otherwise a reload right after a stroke could abort the write.
  work.transaction.commit();
  await settled(request);
}
