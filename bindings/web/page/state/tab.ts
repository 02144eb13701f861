// What belongs to this tab alone: the document that it shows, and its right to write to that.

const KEY = `wavetile ${new URL(".", location.href).pathname}`;

export interface TabState {
  id: string;
  isSaved: boolean;
}

/** A browser that blocks storage throws at the mere mention of it. */
export function tabState(): TabState | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(KEY) ?? "null") as TabState | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function setTabState(state: TabState): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    // A reload then shows the latest document, which is most often the same.
  }
}

export type Release = () => void;

/**
 * Takes a document for this tab, unless another tab has it. A page that is served without HTTPS has
 * no locks, and so must assume that another tab does.
 */
export function lock(id: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const hold = (granted: Lock | null) =>
      new Promise<void>((release) => {
        resolve(granted ? release : undefined);
        if (!granted) release();
      });
    if (!isSecureContext) resolve(undefined);
    else navigator.locks.request(id, { ifAvailable: true }, hold).catch(() => resolve(undefined));
  });
}
