// Messages that are not about the result.

import { button, element } from "./dom.js";
import { Cancelled } from "./worker/client.js";

const BRIEF_MILLISECONDS = 5000;
let timer: number | undefined;

button("notice-close").onclick = () => (element("notice").hidden = true);

export function tell(text: string, isBrief = false): void {
  clearTimeout(timer);
  element("notice").hidden = false;
  element("notice-text").textContent = text;
  if (isBrief) timer = setTimeout(() => (element("notice").hidden = true), BRIEF_MILLISECONDS);
}

/** Runs `work`, and tells the user if it fails. */
export function attempt(work: () => Promise<unknown>): void {
  work().catch((error: unknown) => {
    if (!(error instanceof Cancelled)) tell(error instanceof Error ? error.message : String(error));
  });
}
