// Downloads and links.

import { button, element, find, input, make } from "./dom.js";
import { attempt, tell } from "./notice.js";
import type { OutputPanel } from "./output/panel.js";
import type { History } from "./state/history.js";
import { toFragment } from "./state/link.js";
import type { Client } from "./worker/client.js";
import type { Download } from "./worker/tasks.js";

const KEPT_MILLISECONDS = 60_000;

function offer({ name, bytes }: Download): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

export function connectDownloads(output: OutputPanel, errands: Client): void {
  const dialog = find("downloads", HTMLDialogElement);
  const download = (make: (scale: number) => Promise<Download>) => {
    const scale = Number(find("scale", HTMLSelectElement).value);
    dialog.close();
    attempt(async () => offer(await make(scale)));
  };
  button("download").onclick = () => {
    if (!output.shown) return;
    const { project, solution } = output.shown;
    const { chunk } = output;
    const buttons = solution.formats.map((format) => {
      const onclick = () =>
        download((scale) => errands.run("encode", { project, chunk, scale, format }));
      return make("button", { type: "button", onclick }, format.toUpperCase());
    });
    element("formats").replaceChildren(...buttons);
    element("chunk-note").hidden = chunk === null;
    button("download-job").onclick = () =>
      download((scale) => errands.run("packJob", { project, chunk, scale }));
    dialog.showModal();
  };
}

export function connectSharing(history: History): void {
  const dialog = find("sharing", HTMLDialogElement);
  const link = input("link");
  button("share").onclick = () =>
    attempt(async () => {
      link.value = new URL(await toFragment(history.project), location.href).href;
      dialog.showModal();
      link.select();
    });
  button("copy").onclick = () =>
    attempt(async () => {
      await navigator.clipboard.writeText(link.value);
      dialog.close();
      tell("The link is copied.", true);
    });
}
