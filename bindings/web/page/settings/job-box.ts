// The job file as text. What is typed there is kept as a draft until it is applied or discarded.

import { button, element, find } from "../dom.js";
import { attempt } from "../notice.js";
import { revised } from "../state/project.js";
import type { Workspace } from "../state/workspace.js";
import { Client } from "../worker/client.js";

export function connectJobBox(work: Workspace): void {
  const client = new Client();
  const [box, more] = [find("job-text", HTMLTextAreaElement), find("more", HTMLDetailsElement)];
  let [visit, mistake] = [0, ""];

  const show = () => {
    const [{ draft }, { job }] = [work.summary, work.project];
    element("draft").hidden = draft === undefined;
    element("draft-note").textContent = mistake || "This text is not applied yet.";
    box.ariaInvalid = String(mistake !== "");
    if (draft !== undefined && box.value !== draft) box.value = draft;
    if (draft !== undefined || !more.open) return;
    attempt(async () => {
      // The output reports a job that is wrong.
      const text = await client.run("spellJob", job).catch(() => box.value);
      if (work.summary.draft === undefined && work.project.job === job) box.value = text;
    });
  };
  const setDraft = (draft: string | undefined) => {
    mistake = "";
    work.note({ draft });
    show();
  };
  const apply = async () => {
    const [{ draft }, before] = [work.summary, work.project.job];
    const isCurrent = () => work.summary.draft === draft;
    if (draft === undefined) return;
    try {
      const job = await client.run("parseJob", draft);
      if (!isCurrent()) return;
      // The click that left the box may have changed a setting, and that is the later choice.
      const later = Object.entries(work.project.job).filter(([key, it]) => it !== before[key]);
      work.commit(revised(work.project, { job: { ...job, ...Object.fromEntries(later) } }));
      setDraft(undefined);
    } catch (error) {
      if (isCurrent()) mistake = (error as Error).message;
      show();
    }
  };

  more.ontoggle = show;
  box.oninput = () => setDraft(box.value);
  box.onblur = ({ relatedTarget }) => {
    if (relatedTarget !== button("draft-discard") && !mistake) attempt(apply);
  };
  button("draft-apply").onclick = () => attempt(apply);
  button("draft-discard").onclick = () => setDraft(undefined);
  work.follow(() => {
    if (visit !== work.visit) {
      [visit, mistake] = [work.visit, ""];
      more.open ||= work.summary.draft !== undefined;
    }
    show();
  });
}
