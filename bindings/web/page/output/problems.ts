// Says why there is no result or why it may disappoint, with remedies as buttons.

import { WavetileError } from "../../package/error.js";
import type { Diagnostic, Remedy } from "../../package/index.js";
import { element, input, make } from "../dom.js";
import type { Point } from "../layout.js";
import type { History } from "../state/history.js";
import { baseName } from "../state/names.js";
import { placeOf, revised, withEdits } from "../state/project.js";
import { labelOf, PIN, plainly } from "./wording.js";

const TITLES: Record<Diagnostic["status"], string> = {
  impossible: "That cannot be done",
  gave_up: "No result was found",
  bad_input: "The input cannot be used",
  bad_usage: "A setting is wrong",
  warning: "Take care",
};
const MAX_LINES = 5;
const MAX_MISSING = 8;

function action(label: string, onclick: () => void): HTMLElement {
  return make("button", { type: "button", onclick }, label);
}

export class Problems {
  /** Where the failure is, the main place first. */
  places: Point[] = [];
  missing: readonly string[] = [];

  constructor(readonly history: History) {}

  showSuccess(warnings: readonly Diagnostic[]): void {
    [this.places, this.missing] = [[], []];
    element("problem").hidden = true;
    element("warnings").hidden = warnings.length === 0;
    element("warning-count").textContent =
      warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
    const items = warnings.map(({ message, remedies }) =>
      make("li", {}, make("p", {}, plainly(message)), ...this.#buttons(remedies)),
    );
    element("warning-list").replaceChildren(...items);
  }

  showFailure(error: Error): void {
    const isKnown = error instanceof WavetileError;
    const facts: Diagnostic = isKnown
      ? error.facts
      : { status: "gave_up", message: error.message, remedies: [] };
    const marks = (facts.constraints ?? []).flatMap((label) => {
      const [, quoted, , bare] = PIN.exec(label) ?? [];
      return quoted ?? bare ?? [];
    });
    this.places = [facts.cell, facts.other, ...marks.map(placeOf)].flatMap((at) => at ?? []);
    this.missing = isKnown && facts.status === "bad_input" ? error.missing : [];

    const lines = facts.message.split("\n").map((line) => line.trim());
    const reasons = lines
      .filter((line) => !line.startsWith("try: "))
      .map((line) => plainly(line.replace(/^(impossible|gave up): /, "")));
    const advice = facts.remedies
      .filter(({ text, edits }) => Object.keys(edits).length === 0 && !text.includes("`wavetile"))
      .map(({ text }) => plainly(`try ${text}`));
    const names = [...new Set(this.missing.map(baseName))].slice(0, MAX_MISSING);

    element("problem").hidden = false;
    element("warnings").hidden = true;
    element("problem-title").textContent =
      names.length > 0 ? `Missing: ${names.join(", ")}` : TITLES[facts.status];
    element("problem-text").replaceChildren(
      ...[...reasons.slice(0, MAX_LINES), ...advice].map((line) => make("p", {}, line)),
    );
    element("problem-actions").replaceChildren(
      ...(names.length > 0 ? [action("Add the missing files", () => input("pick").click())] : []),
      ...this.#removalOf(marks),
      ...this.#buttons(facts.remedies),
      ...(this.history.timeline.past.length > 0
        ? [action("Take the last change back", () => this.history.undo())]
        : []),
    );
  }

  #removalOf(blamed: string[]): HTMLElement[] {
    const { project } = this.history;
    const others = Object.entries(project.keep).filter(([key]) => !blamed.includes(key));
    if (others.length === Object.keys(project.keep).length) return [];
    const remove = () => this.history.commit({ ...project, keep: Object.fromEntries(others) });
    return [action("Remove the marks at fault", remove)];
  }

  #buttons(remedies: readonly Remedy[]): HTMLElement[] {
    const apply = ({ edits }: Remedy) => {
      const project = withEdits(this.history.project, edits);
      this.history.commit(edits.chunk === null ? revised(project, { endless: false }) : project);
    };
    return remedies
      .filter(({ edits }) => Object.keys(edits).length > 0)
      .map((remedy) => action(labelOf(remedy), () => apply(remedy)));
  }
}
