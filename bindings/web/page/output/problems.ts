// Says why there is no result or why it may disappoint. A remedy becomes a button only once it has
// been tried, and has given a result.

import { WavetileError } from "../../package/error.js";
import type { Diagnostic, Remedy } from "../../package/index.js";
import { action, element, input, make } from "../dom.js";
import { attempt } from "../notice.js";
import type { Opener } from "../opener.js";
import type { Point } from "../state/area.js";
import { blamedPlaces } from "../state/blame.js";
import { baseName } from "../state/names.js";
import { type Project, revised, withEdits, withStep } from "../state/project.js";
import { inWords, labelOf } from "../wording.js";
import { Client } from "../worker/client.js";
import type { Solver } from "./solver.js";

const TITLES: Record<Diagnostic["status"], string> = {
  impossible: "That cannot be done",
  gave_up: "No result was found",
  bad_input: "The input cannot be used",
  bad_usage: "A setting is wrong",
  warning: "Take care",
};
const MAX_REASONS = 4;
const MAX_MISSING = 8;

function applied(project: Project, { edits }: Remedy): Project {
  const edited = withEdits(project, edits);
  return edits.chunk === null ? revised(edited, { endless: false }) : edited;
}

function hasEdits({ edits }: Remedy): boolean {
  return Object.keys(edits).length > 0;
}

/** The reasons of a failure, with what it blames in one line. */
function reasonsOf({ message }: Diagnostic): string[] {
  const lines = message
    .split("\n")
    .map((line) => line.trim().replace(/^(impossible|gave up): /, ""));
  const blamed = lines.flatMap((line) => /^because of: (.*)/.exec(line)?.slice(1) ?? []);
  const others = lines.filter((line) => !/^(try|because of): /.test(line));
  const more = blamed.length > MAX_REASONS ? ` and ${blamed.length - MAX_REASONS} more` : "";
  const because = `because of ${blamed.slice(0, MAX_REASONS).join(" and ")}${more}`;
  // Which marks clash says more than how the search found that out.
  return blamed.length > 0 ? [...others.slice(0, 1), because] : others.slice(0, MAX_REASONS);
}

export class Problems {
  /** Where the failure is, the main place first. */
  places: Point[] = [];
  missing: readonly string[] = [];
  readonly #trials = new Client();
  #failure: Error | undefined;
  #visit = 0;

  constructor(
    readonly solver: Solver,
    readonly opener: Opener,
  ) {}

  /** While a solve runs, the last card stays, so that the picture does not jump. */
  show(): void {
    const { failure, isSolving, shown, work } = this.solver;
    if (failure && failure === this.#failure) return;
    this.#failure = failure;
    this.#trials.cancel();
    element("problem").inert = element("warnings").inert = isSolving;
    if (isSolving && this.#visit === work.visit) return;
    this.#visit = work.visit;
    [this.places, this.missing] = [[], []];
    element("problem").hidden = !failure;
    this.#showWarnings(failure ? [] : (shown?.solution.warnings ?? []));
    if (failure) this.#showFailure(failure);
  }

  #showWarnings(all: readonly Diagnostic[]): void {
    const { work, shown } = this.solver;
    // Heal starts from a picture with nothing to heal, and its own note says what to do.
    const isIdle = ({ message }: Diagnostic) =>
      work.project.job.regrow === "holes" && message.includes("unchanged");
    const warnings = all.filter((warning) => !isIdle(warning));
    element("warnings").hidden = warnings.length === 0;
    element("warning-count").textContent =
      warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
    const items = warnings.map(({ message, remedies }) => {
      const item = make("li", {}, make("p", {}, ...inWords(message, shown?.solution.swatches)));
      return { item, remedies };
    });
    const list = element("warning-list");
    list.replaceChildren(...items.map(({ item }) => item));
    // Trying costs a solve, so it waits until the user reads the warnings.
    let isTried = false;
    const tryAll = () => {
      if (isTried || !element("warnings").hasAttribute("open")) return;
      isTried = true;
      for (const { item, remedies } of items) attempt(() => this.#offer(remedies, item));
    };
    element("warnings").ontoggle = tryAll;
    tryAll();
  }

  #showFailure(error: Error): void {
    const isKnown = error instanceof WavetileError;
    const facts: Diagnostic = isKnown
      ? error.facts
      : { status: "gave_up", message: error.message, remedies: [] };
    const [marks, { work, shown }] = [blamedPlaces(facts), this.solver];
    // A failure counts cells from the corner of its own piece of an endless world.
    const cells = work.project.endless ? [] : [facts.cell, facts.other];
    this.places = [...marks.toReversed(), ...cells].flatMap((at) => at ?? []);
    this.missing = isKnown && facts.status === "bad_input" ? error.missing : [];

    const names = [...new Set(this.missing.map(baseName))].slice(0, MAX_MISSING);
    const advice = facts.remedies
      .filter((remedy) => !hasEdits(remedy) && !remedy.text.includes("`wavetile"))
      .map(({ text }) => `try ${text}`);
    const lines =
      names.length > 0
        ? ["The sample or the job names it. Add it, under any name, and the rest stays as it is."]
        : [...reasonsOf(facts), ...advice.slice(0, 1)];
    element("problem-title").textContent =
      names.length > 0 ? `Missing: ${names.join(", ")}` : TITLES[facts.status];
    element("problem-text").replaceChildren(
      ...lines.map((line) => make("p", {}, ...inWords(line, shown?.solution.swatches))),
    );
    const actions = element("problem-actions");
    const supply = action("Add the missing files", () => input("supply").click());
    actions.replaceChildren(...(names.length > 0 ? [supply] : []), ...this.#waysBack());
    actions.ariaBusy = String(isKnown && names.length === 0);
    if (actions.ariaBusy === "false") return;
    attempt(async () => {
      if (!(await this.#offerUnmarking(actions))) await this.#offer(facts.remedies, actions);
      actions.ariaBusy = "false";
    });
  }

  #waysBack(): HTMLElement[] {
    const [{ shown, work }, { previous, timeline }] = [this.solver, this.solver.work];
    if (shown && shown.project === timeline.past.at(-1)) {
      return [action("Take the last change back", () => work.undo())];
    }
    if (shown && shown.project !== work.project) {
      return [action("Go back to this result", () => work.commit(shown.project))];
    }
    return previous
      ? [action(`Go back to ${previous.name}`, () => this.opener.resume(previous))]
      : [];
  }

  /** Returns whether marks are to blame. Looser rules would then only fit them in by making noise. */
  async #offerUnmarking(actions: HTMLElement): Promise<boolean> {
    const { work } = this.solver;
    const area = await this.#trials.run("marksAtFault", this.solver.order());
    if (!area) return false;
    const remove = () => work.commit(withStep(work.project, { tool: "unmark", area }));
    actions.prepend(
      Object.assign(action("Remove the marks at fault", remove), { className: "primary" }),
    );
    return true;
  }

  async #offer(remedies: readonly Remedy[], holder: HTMLElement): Promise<void> {
    const { work, shown } = this.solver;
    const makesNoise = ({ edits }: Remedy) => edits.n === "1" && shown?.solution.kind === "pixels";
    for (const remedy of remedies.filter((each) => hasEdits(each) && !makesNoise(each))) {
      const project = applied(work.project, remedy);
      if (!(await this.#trials.run("givesResult", { project }))) continue;
      holder.append(action(labelOf(remedy, shown?.solution.swatches), () => work.commit(project)));
    }
  }
}
