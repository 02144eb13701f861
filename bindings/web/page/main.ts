import { button } from "./dom.js";
import { connectDownloads, connectSharing } from "./exporting.js";
import { firstExample, showGallery } from "./gallery.js";
import { connectImporting } from "./importing.js";
import { attempt, hush, tell } from "./notice.js";
import { Opener } from "./opener.js";
import { OutputPanel } from "./output/panel.js";
import { connectRecent } from "./recent.js";
import { SamplePanel } from "./sample/panel.js";
import { connectSettings } from "./settings/controls.js";
import { connectJobBox } from "./settings/job-box.js";
import { connectModes } from "./settings/modes.js";
import { fromFragment } from "./state/link.js";
import { tabState } from "./state/tab.js";
import { lastDocument, newDocument, type Opened, Workspace } from "./state/workspace.js";

const NOT_SAVED =
  "This browser has no room to keep your work, so a reload would lose it. Download the job, or remove something under Recent.";
const WAS_NOT_SAVED = "This browser had no room to keep your last changes, so they are gone.";

/** The fragment then goes, or a reload would open it again in place of later work. */
async function takeLink(): Promise<Opened | undefined> {
  const fragment = location.hash;
  if (fragment.length <= 1) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return newDocument(await fromFragment(fragment));
}

function connectUndoing(work: Workspace): void {
  button("undo").onclick = () => work.undo();
  button("redo").onclick = () => work.redo();
  work.follow(() => {
    button("undo").disabled = work.timeline.past.length === 0;
    button("redo").disabled = work.timeline.future.length === 0;
  });
  document.onkeydown = (event) => {
    const [key, { target }] = [event.key.toLowerCase(), event];
    if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
    if (target instanceof HTMLTextAreaElement || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    const isField = target instanceof HTMLInputElement && target.matches(".field input");
    const isTyped = isField && (target.value !== target.defaultValue || target.validity.badInput);
    if (key === "y" || event.shiftKey) work.redo();
    else if (isTyped) target.value = target.defaultValue;
    else work.undo();
  };
}

async function start(): Promise<void> {
  let news = tabState()?.isSaved === false ? WAS_NOT_SAVED : undefined;
  const linked = await takeLink().catch((error: unknown) => void (news = (error as Error).message));
  // This also makes a document of work in the first format, so it is read even under a link.
  const last = await lastDocument().catch(() => undefined);
  const work = await Workspace.start(linked ?? last ?? (await firstExample()), (isSaved) => {
    if (!isSaved) tell(NOT_SAVED, { label: "Download", take: () => button("download").click() });
  });
  work.follow(() => {
    hush();
    document.title = `${work.project.name} · wavetile playground`;
  });
  if (news) tell(news);

  const opener = new Opener(work);
  const output = new OutputPanel(opener);
  new SamplePanel(opener);
  showGallery(opener);
  connectRecent(opener);
  connectUndoing(work);
  connectSettings(output.solver);
  connectModes(opener, output);
  connectJobBox(work);
  connectImporting(opener, () => output.problems.missing);
  connectDownloads(output);
  connectSharing(work);
  onhashchange = () => opener.open("the link", takeLink);
}

attempt(start);
