// Takes files that are picked, dropped or pasted: as a new document, or as what the open one lacks.

import { button, input } from "./dom.js";
import { ask, tell } from "./notice.js";
import type { Opener, Run } from "./opener.js";
import { dropped, type Given, named, read } from "./reading.js";
import { baseName } from "./state/names.js";
import type { Files, Project } from "./state/project.js";
import { newDocument, type Opened } from "./state/workspace.js";
import { Cancelled } from "./worker/client.js";
import type { Completed } from "./worker/opening/projects.js";

const NO_MAP = "That text is no map. A map has two or more rows of the same length.";

/** The name to open a pasted text under, if it looks like a map. */
function pastedName(text: string): string | undefined {
  const rows = text.split(/\r?\n/).filter((row) => row !== "");
  const isEven = (length: (row: string) => number) =>
    rows.length > 1 && new Set(rows.map(length)).size === 1;
  const fields = (row: string) => row.replace(/[,;\t]$/, "").split(/[,;\t]/).length;
  const isTable = /\t/.test(text) || (/^[\d\s,;-]+$/.test(text) && /[,;]/.test(text));
  if (isTable) return isEven(fields) ? "pasted.csv" : undefined;
  return isEven((row) => Array.from(row).length) ? "pasted.txt" : undefined;
}

/** Asks which of the files are the missing ones. Gives nothing if the user takes the `way` out. */
async function settle(run: Run, start: Completed, given: Files, way: string, isAskedFor = false) {
  let [{ project, question }, files] = [start, given];
  while (question) {
    const { wanted, candidates } = question;
    const isPlain = isAskedFor && candidates.length === 1;
    const text = `${baseName(wanted)} is missing. Which file is it?`;
    const path = candidates[isPlain ? 0 : await ask(text, [...candidates, way])];
    if (path === undefined) return project === start.project ? undefined : project;
    ({ project, question } = await run("supply", { project, files, answer: { wanted, path } }));
    files = Object.fromEntries(Object.entries(files).filter(([name]) => name !== path));
  }
  return project;
}

async function documentOf(run: Run, files: Files): Promise<Opened> {
  const choices = await run("choicesAmong", files);
  const labels = choices.map(({ label }) => label);
  const choice = choices[choices.length > 1 ? await ask("What should be opened?", labels) : 0];
  if (!choice) throw new Error("There is no file in that.");
  const others = choices.filter((other) => other !== choice);
  const opened = await run("open", { choice, others, files });
  return newDocument((await settle(run, opened, files, "None of these")) ?? opened.project);
}

/** Gives nothing if the files have no bearing on the project. */
async function supplied(run: Run, project: Project, files: Files, isAskedFor: boolean) {
  const completed = await run("supply", { project, files });
  if (!completed.hasGained && !completed.question) return undefined;
  const way = isAskedFor || completed.hasGained ? "None of these" : "None: open this as new work";
  const settled = await settle(run, completed, files, way, isAskedFor);
  return settled ?? (completed.hasGained ? completed.project : undefined);
}

/** `missing` tells which files the project lacks. */
export function connectImporting(opener: Opener, missing: () => readonly string[]): void {
  const { work } = opener;
  const take = (name: string, given: Given | Promise<Given>, isAskedFor = false) =>
    opener.open(baseName(name), async (run) => {
      const files = await read(await given);
      const [{ project }, [lacking]] = [work, missing()];
      const whole = lacking && (await supplied(run, project, files, isAskedFor));
      if (whole && work.project !== project) throw new Cancelled();
      if (whole) work.commit(whole);
      else if (!isAskedFor) return documentOf(run, files);
      else tell(`None of those files is ${baseName(lacking ?? "")}, so nothing has changed.`);
      return undefined;
    });

  for (const picker of [input("pick"), input("supply")]) {
    picker.onchange = () => {
      const given = named(picker.files);
      picker.value = "";
      if (given[0]) take(given[0][0], given, picker.id === "supply");
    };
  }
  button("open").onclick = () => input("pick").click();

  const showTarget = (isShown: boolean) => document.body.classList.toggle("dropping", isShown);
  document.ondragover = (event) => {
    if (showTarget(event.dataTransfer?.types.includes("Files") ?? false)) event.preventDefault();
  };
  document.ondragleave = (event) => showTarget(event.relatedTarget !== null);
  document.ondrop = (event) => {
    const { dataTransfer } = event;
    showTarget(false);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    take(dataTransfer.files[0]?.name ?? "the files", dropped(dataTransfer));
  };
  document.addEventListener("paste", ({ clipboardData, target }) => {
    const isTyping = target instanceof Element && target.matches("textarea, .field input");
    if (!clipboardData || isTyping || document.querySelector("dialog[open]")) return;
    const [files, text] = [named(clipboardData.files), clipboardData.getData("text/plain")];
    const name = files[0]?.[0] ?? pastedName(text);
    if (name === undefined) tell(NO_MAP);
    else take(name, files.length > 0 ? files : [[name, new Blob([text])]]);
  });
}
