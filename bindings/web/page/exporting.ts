// Downloads and links. Both are of the project as it is now, whatever the screen still shows.

import { action, button, element, find, input, make } from "./dom.js";
import { attempt, tellBriefly } from "./notice.js";
import type { OutputPanel } from "./output/panel.js";
import { VARIANTS } from "./state/limits.js";
import { toFragment } from "./state/link.js";
import type { Project } from "./state/project.js";
import type { Workspace } from "./state/workspace.js";
import type { Download, Wish } from "./worker/downloads.js";

const KEPT_MILLISECONDS = 60_000;

function offer({ name, bytes }: Download): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

function noteOn({ job, endless }: Project): string {
  if (endless) return "You get the piece of the world that is in the middle of the view.";
  if (job.regrow === "inside") return `You get all ${VARIANTS.width * VARIANTS.height} variants.`;
  return job.with ? "A picture comes in a zip with the material's other maps." : "";
}

export function connectDownloads(output: OutputPanel): void {
  const { solver } = output;
  const dialog = find("downloads", HTMLDialogElement);
  const bar = find("download-progress", HTMLProgressElement);
  let latest: symbol | undefined;

  // The dialog stays open meanwhile, so the project cannot change. Closing it calls the download off.
  const download = (make: (wish: Wish) => Promise<Download>) =>
    attempt(async () => {
      const own = (latest = Symbol());
      const scale = Number(find("scale", HTMLSelectElement).value);
      bar.removeAttribute("value");
      bar.hidden = false;
      try {
        await solver.settled();
        if (latest !== own || !dialog.open) return;
        const made = await make({ ...solver.order(), chunk: output.chunk, scale });
        if (latest === own && (dialog.open as boolean)) offer(made);
      } finally {
        if (latest === own) dialog.close();
      }
    });

  const show = () => {
    const [{ failure, shown }, { project }] = [solver, solver.work];
    const formats = failure ? [] : (shown?.solution.formats ?? []);
    const buttons = formats.map((format) =>
      action(format.toUpperCase(), () =>
        download((wish) =>
          solver.client.run("encode", { ...wish, format }, (it) => (bar.value = it)),
        ),
      ),
    );
    // New buttons would lose a click that is under way.
    const holder = element("formats");
    if (holder.textContent !== formats.join("").toUpperCase()) holder.replaceChildren(...buttons);
    element("download-note").textContent = failure
      ? "Your work has no result as it stands, so there is only the job to download."
      : shown
        ? noteOn(project)
        : "The formats appear with the result.";
  };
  solver.follow(show);
  button("download-job").onclick = () => download((wish) => solver.client.run("packJob", wish));
  button("download").onclick = () => {
    [latest, bar.hidden] = [undefined, true];
    dialog.showModal();
  };
}

export function connectSharing(work: Workspace): void {
  const dialog = find("sharing", HTMLDialogElement);
  const link = input("link");
  button("share").onclick = () =>
    attempt(async () => {
      link.value = new URL(await toFragment(work.project), location.href).href;
      dialog.showModal();
      link.select();
    });
  button("copy").onclick = () =>
    attempt(async () => {
      await navigator.clipboard.writeText(link.value);
      dialog.close();
      tellBriefly("The link is copied.");
    });
}
