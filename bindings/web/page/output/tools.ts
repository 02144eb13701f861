// The controls that say what a stroke on the output does.

import { choose, chosen, contextOf, element, input, make, radios, swatch } from "../dom.js";
import type { Project } from "../state/project.js";
import type { Solution } from "../worker/tasks.js";
import type { Brush } from "./steering.js";

const [TOOL, VALUE] = ["output-tool", "value"];
const AS_IT_IS = "";

const HINTS: Record<Brush, string> = {
  keep: "Paint what must be there. The rest grows around it.",
  sketch: "Paint roughly. The result follows as far as the sample allows.",
  redo: "Brush over a part to grow it again. The rest stays.",
  erase: "Brush over marks or sketches to take them away.",
};

export class Tools {
  /** Each brush remembers its size. */
  readonly #sides: Record<Brush, number> = { keep: 1, sketch: 9, redo: 13, erase: 7 };
  #isEndless = false;

  constructor(readonly onChange: () => void) {
    for (const radio of radios(TOOL)) radio.onchange = () => this.#refresh();
    element("values").onclick = ({ target }) => {
      if (!(target instanceof HTMLInputElement) || this.#paints) return;
      choose(TOOL, "keep");
      this.#refresh();
    };
    input("brush").oninput = () => {
      if (this.brush) this.#sides[this.brush] = input("brush").valueAsNumber;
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
    return this.brush ? this.#sides[this.brush] : 0;
  }

  /** Nothing stands for what is there already. */
  get name(): string | undefined {
    return chosen(VALUE) || undefined;
  }

  show({ endless, job }: Project, { swatches: { names, strip } }: Solution): void {
    const width = strip.width / names.length;
    const swatches = names.map((name, index) => {
      const face = make("canvas", { width, height: strip.height });
      contextOf(face).drawImage(strip, -index * width, 0);
      return swatch(VALUE, name, name.trim() || "space", face);
    });
    const asItIs = swatch(VALUE, AS_IT_IS, "What is there", make("span", {}, "As is"));
    asItIs.classList.add("worded");
    const [before, hadFocus] = [chosen(VALUE), element("values").contains(document.activeElement)];
    const isKept = names.includes(before) || (before === AS_IT_IS && radios(VALUE).length > 0);
    element("values").replaceChildren(asItIs, ...swatches);
    choose(VALUE, isKept ? before : (names[0] ?? AS_IT_IS));
    if (hadFocus)
      radios(VALUE)
        .find(({ checked }) => checked)
        ?.focus();

    this.#isEndless = endless;
    for (const radio of radios(TOOL)) {
      const needsSample = radio.value === "sketch" && job.tiles !== undefined;
      radio.disabled = needsSample || (endless && ["sketch", "redo"].includes(radio.value));
      if (radio.disabled && radio.checked) choose(TOOL, "move");
    }
    this.#refresh();
  }

  #refresh(): void {
    const { brush } = this;
    const [asItIs, first] = radios(VALUE);
    if (asItIs) asItIs.disabled = brush === "sketch" || this.#isEndless;
    if (asItIs?.disabled && asItIs.checked && first) first.checked = true;
    input("brush").disabled = !brush;
    element("values").classList.toggle("idle", !this.#paints);
    element("hint").textContent = brush ? HINTS[brush] : "";
    input("brush").valueAsNumber = this.side;
    this.onChange();
  }
}
