// The controls that say what a stroke on the output does.

import { choose, chosen, element, input, make, radios, scrollSideways, swatch } from "../dom.js";
import { takesMarks } from "../state/project.js";
import { faceOf } from "../wording.js";
import type { Shown } from "./solver.js";
import type { Brush } from "./steering.js";

const [TOOL, VALUE] = ["output-tool", "value"];
const AS_IT_IS = "";

const HINTS: Record<Brush, string> = {
  keep: "Paint what must be there. The rest grows around it.",
  sketch: "Paint roughly. The result follows as far as the sample allows.",
  regrow: "Brush over a part to grow it again. The rest stays.",
  unmark: "Brush over a mark, a sketch or a regrown part to take it away.",
};
/** Each brush's width at first, and at most, on an output whose shorter side is this long. */
function sidesFor(length: number): Record<Brush, { side: number; max: number }> {
  const odd = (side: number) => Math.floor(side) | 1;
  // Each cell that is kept or sketched is a mark of its own, so those brushes stay small.
  const wide = odd(Math.max(31, length / 2));
  return {
    keep: { side: 1, max: 31 },
    sketch: { side: odd(Math.min(41, Math.max(9, length / 12))), max: Math.min(wide, 63) },
    regrow: { side: odd(Math.max(Math.min(21, Math.max(9, length / 3)), length / 8)), max: wide },
    unmark: { side: odd(Math.max(7, length / 16)), max: wide },
  };
}

export class Tools {
  /** The sizes that the user has set, each for its brush. */
  readonly #sides = new Map<Brush, number>();
  #usual = sidesFor(0);
  #canHold = true;

  constructor(readonly onChange: () => void) {
    for (const radio of radios(TOOL)) radio.onchange = () => this.#refresh();
    scrollSideways(element("values"));
    element("values").onclick = ({ target }) => {
      if (target instanceof HTMLInputElement && !this.#paints) this.take("keep");
    };
    input("brush").oninput = () => {
      if (this.brush) this.#sides.set(this.brush, input("brush").valueAsNumber);
      onChange();
    };
  }

  get brush(): Brush | undefined {
    const tool = chosen(TOOL);
    return tool in HINTS ? (tool as Brush) : undefined;
  }

  get #paints(): boolean {
    return this.brush === "keep" || this.brush === "sketch";
  }

  get side(): number {
    if (!this.brush) return 0;
    const { side, max } = this.#usual[this.brush];
    return Math.min(this.#sides.get(this.brush) ?? side, max);
  }

  /** Nothing stands for what is there already. */
  get name(): string | undefined {
    return chosen(VALUE) || undefined;
  }

  take(tool: Brush | "move"): void {
    choose(TOOL, tool);
    this.#refresh();
  }

  show({ project, solution }: Shown): void {
    const { names } = solution.swatches;
    const swatches = names.map((name, index) =>
      swatch(VALUE, name, name.trim() || "space", faceOf(solution.swatches, index)),
    );
    const asItIs = swatch(VALUE, AS_IT_IS, "What is there", make("span", {}, "As is"));
    asItIs.classList.add("worded");
    const [before, hadFocus] = [chosen(VALUE), element("values").contains(document.activeElement)];
    const isKept = names.includes(before) || (before === AS_IT_IS && radios(VALUE).length > 0);
    element("values").replaceChildren(asItIs, ...swatches);
    element("values").inert = !takesMarks(project);
    choose(VALUE, isKept ? before : (names[0] ?? AS_IT_IS));
    const picked = radios(VALUE).find(({ checked }) => checked);
    if (hadFocus) picked?.focus();

    const { endless, job } = project;
    // Tiles that were cut from a material cannot be held with their other maps.
    const canHold = !endless && solution.variants.length === 0 && !(job.with && job["tile-size"]);
    const isOn: Partial<Record<string, boolean>> = {
      keep: takesMarks(project),
      sketch: takesMarks(project) && !endless && job.tiles === undefined,
      regrow: canHold,
      unmark: takesMarks(project) || canHold,
    };
    for (const radio of radios(TOOL)) {
      radio.disabled = isOn[radio.value] === false;
      if (radio.disabled && radio.checked) choose(TOOL, "move");
    }
    [this.#canHold, this.#usual] = [canHold, sidesFor(Math.min(solution.width, solution.height))];
    this.#refresh();
  }

  #refresh(): void {
    const { brush } = this;
    const [asItIs, first] = radios(VALUE);
    if (asItIs) asItIs.disabled = brush === "sketch" || !this.#canHold;
    if (asItIs?.disabled && asItIs.checked && first) first.checked = true;
    input("brush").disabled = !brush;
    input("brush").max = String(this.#usual[brush ?? "keep"].max);
    input("brush").valueAsNumber = this.side;
    element("values").classList.toggle("idle", !this.#paints);
    element("hint").textContent = brush ? HINTS[brush] : "";
    this.onChange();
  }
}
