// Which picture of a material is on the stage: the lit one, or one of its maps.

import { chosen, element, input, showTabs } from "../dom.js";
import { roleOf } from "../state/material.js";
import { stemOf } from "../state/names.js";
import type { Solution } from "../worker/solution.js";
import { Lighting } from "./lighting.js";

const GROUP = "looks";
const LIT = "Lit";

export class Looks {
  #looks: { label: string; picture: () => ImageBitmap | HTMLCanvasElement }[] = [];
  #label = LIT;

  constructor(onChange: () => void) {
    element(GROUP).onchange = () => {
      this.#label = this.#looks[Number(chosen(GROUP))]?.label ?? LIT;
      this.#refresh();
      onChange();
    };
    input("light").oninput = onChange;
  }

  get picture(): ImageBitmap | HTMLCanvasElement | undefined {
    return this.#looks[this.#index]?.picture();
  }

  get #index(): number {
    return Math.max(
      0,
      this.#looks.findIndex(({ label }) => label === this.#label),
    );
  }

  show(solution: Solution): void {
    let lighting: Lighting | undefined;
    const lit = () => (lighting ??= new Lighting(solution)).litFrom(input("light").valueAsNumber);
    this.#looks = [
      ...(Lighting.suits(solution) ? [{ label: LIT, picture: lit }] : []),
      { label: "Colour", picture: () => solution.picture },
      ...solution.maps.map(({ input, picture }) => {
        return { label: roleOf(input) ?? stemOf(input), picture: () => picture };
      }),
    ];
    this.#refresh();
  }

  #refresh(): void {
    const labels = this.#looks.map(({ label }) => label);
    showTabs(GROUP, labels, this.#index);
    element("material").hidden = labels.length < 2;
    element("lamp").hidden = labels[this.#index] !== LIT;
  }
}
