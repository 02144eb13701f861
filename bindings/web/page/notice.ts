// Messages that are not about the result, and questions.

import { action, button, element, find } from "./dom.js";
import { Cancelled } from "./worker/client.js";
import { inWords } from "./wording.js";

const BRIEF_MILLISECONDS = 6000;
let timer: number | undefined;

export interface Offer {
  label: string;
  take: () => void;
}

/** A notice stays until the user does something else. */
export function hush(): void {
  clearTimeout(timer);
  element("notice").hidden = true;
}

button("notice-close").onclick = hush;

export function tell(text: string, offer?: Offer): void {
  clearTimeout(timer);
  element("notice").hidden = false;
  element("notice-text").replaceChildren(...inWords(text));
  const take = () => {
    hush();
    offer?.take();
  };
  element("notice-offer").replaceChildren(...(offer ? [action(offer.label, take)] : []));
}

export function tellBriefly(text: string, offer?: Offer): void {
  tell(text, offer);
  timer = setTimeout(hush, BRIEF_MILLISECONDS);
}

/** Runs `work`, and tells the user if it fails. */
export function attempt(work: () => Promise<unknown>): void {
  work().catch((error: unknown) => {
    if (!(error instanceof Cancelled)) tell(error instanceof Error ? error.message : String(error));
  });
}

/** Returns the index of the answer. Closing the question cancels whatever asked it. */
export function ask(question: string, answers: readonly string[]): Promise<number> {
  const dialog = find("question", HTMLDialogElement);
  element("question-title").textContent = question;
  return new Promise((resolve, reject) => {
    const buttons = answers.map((label, index) =>
      action(label, () => {
        dialog.close();
        resolve(index);
      }),
    );
    element("answers").replaceChildren(...buttons);
    // The event of an earlier question can come when this one is already open.
    dialog.onclose = () => dialog.open || reject(new Cancelled());
    dialog.showModal();
    buttons[0]?.focus();
  });
}
