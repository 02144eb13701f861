import { button } from "./dom.js";
import { connectDownloads, connectSharing } from "./exporting.js";
import { firstExample, showGallery } from "./gallery.js";
import { connectImporting } from "./importing.js";
import { attempt, tell } from "./notice.js";
import { OutputPanel } from "./output/panel.js";
import { SamplePanel } from "./sample/panel.js";
import { connectSettings } from "./settings.js";
import { History } from "./state/history.js";
import { fromFragment } from "./state/link.js";
import type { Project } from "./state/project.js";
import { restore, save } from "./state/storage.js";
import { Client } from "./worker/client.js";

const NOT_SAVED = "This browser will not keep your work across a reload. Download the job instead.";

/** The fragment then goes, or a reload would bring it back over later work. */
async function takeLink(): Promise<Project | undefined> {
  const fragment = location.hash;
  if (fragment.length <= 1) return undefined;
  window.history.replaceState(null, "", location.pathname + location.search);
  try {
    return await fromFragment(fragment);
  } catch (error) {
    tell((error as Error).message);
    return undefined;
  }
}

function connectUndoing(history: History): void {
  button("undo").onclick = () => history.undo();
  button("redo").onclick = () => history.redo();
  history.follow(() => {
    button("undo").disabled = history.timeline.past.length === 0;
    button("redo").disabled = history.timeline.future.length === 0;
  });
  document.onkeydown = (event) => {
    const key = event.key.toLowerCase();
    const isTyping = event.target instanceof HTMLTextAreaElement;
    if (isTyping || !(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) history.redo();
    else history.undo();
  };
}

async function start(): Promise<void> {
  const [saved, linked] = await Promise.all([restore().catch(() => undefined), takeLink()]);
  const history = new History(
    saved?.timeline ?? { past: [], present: linked ?? (await firstExample()), future: [] },
  );
  if (saved && linked) history.commit(linked);

  let hasWarned = false;
  const keep = () => {
    const good = output.shown?.project ?? saved?.good;
    save({ timeline: history.timeline, good }).catch(() => {
      if (!hasWarned) tell(NOT_SAVED);
      hasWarned = true;
    });
  };
  const output = new OutputPanel(history, () => {
    button("download").disabled = false;
    keep();
  });
  const errands = new Client();
  new SamplePanel(history);
  showGallery(history);
  connectUndoing(history);
  connectSettings(history, errands);
  connectImporting(history, () => output.problems.missing);
  connectDownloads(output, errands);
  connectSharing(history);
  onhashchange = () =>
    attempt(async () => {
      const project = await takeLink();
      if (project) history.commit(project);
    });

  // Work that was left failing comes back with the last good result under it.
  let earlier = linked || saved?.good === history.project ? undefined : saved?.good;
  history.follow(() =>
    attempt(async () => {
      const first = earlier;
      earlier = undefined;
      keep();
      if (!first || (await output.solve(first))) await output.solve(history.project);
    }),
  );
}

attempt(start);
