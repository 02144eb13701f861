// The list of the documents that this browser keeps.

import { action, button, contextOf, element, find, make } from "./dom.js";
import { attempt } from "./notice.js";
import type { Opener } from "./opener.js";
import type { Summary } from "./state/storage.js";

export const THUMBNAIL = { width: 96, height: 60 };

/** The middle of a picture. */
export function thumbnailOf(picture: ImageBitmap): ImageData {
  const { width, height } = THUMBNAIL;
  const context = contextOf(make("canvas", THUMBNAIL));
  const zoom = Math.max(width / picture.width, height / picture.height);
  const [wide, tall] = [picture.width * zoom, picture.height * zoom];
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(picture, (width - wide) / 2, (height - tall) / 2, wide, tall);
  return context.getImageData(0, 0, width, height);
}

function spellTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const day = isToday ? undefined : "medium";
  return new Date(time).toLocaleString(undefined, { dateStyle: day, timeStyle: "short" });
}

export function connectRecent(opener: Opener): void {
  const [dialog, { work }] = [find("documents", HTMLDialogElement), opener];

  const rowOf = (summary: Summary): HTMLElement => {
    const { id, name, time, thumbnail } = summary;
    const isOpen = id === work.summary.id;
    const face = make("canvas", THUMBNAIL);
    if (thumbnail) contextOf(face).putImageData(thumbnail, 0, 0);
    const words = make(
      "span",
      {},
      name,
      " ",
      make("small", {}, isOpen ? "open now" : spellTime(time)),
    );
    const onclick = () => {
      dialog.close();
      opener.resume(summary);
    };
    const row = make(
      "li",
      {},
      make("button", { type: "button", className: "document", onclick }, face, words),
    );
    const remove = async () => {
      const restore = await work.remove(summary);
      const undo = action("Undo", () => attempt(() => restore().then(show)));
      row.replaceChildren(make("p", { className: "note" }, `${name} is removed.`), undo);
      undo.focus();
    };
    const remover = action("Remove", () => attempt(remove));
    if (!isOpen)
      row.append(Object.assign(remover, { className: "quiet", ariaLabel: `Remove ${name}` }));
    return row;
  };

  const show = async () => {
    const rows = (await work.recent()).map(rowOf);
    element("document-list").replaceChildren(...rows);
    element("no-documents").hidden = rows.length > 0;
    if (!dialog.open) dialog.showModal();
  };
  button("recent").onclick = () => attempt(show);
}
