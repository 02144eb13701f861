import { choose, chosen, element, input, make, swatch } from "../dom.js";
import { CLEAR, type Color, parseColor, spellColor } from "./drawing.js";

const GROUP = "color";
const MAX_COLORS = 31;
/** An eighth of the way from black to white. */
const MIN_CONTRAST = 255;

function lightness(color: Color): number {
  return 2 * (color >>> 24) + 5 * ((color >>> 16) & 255) + ((color >>> 8) & 255);
}

/** The sample's colours, and the one in hand. */
export class Palette {
  color: Color = parseColor("#000000");
  #colors: Color[] = [];

  constructor(onChoice: () => void) {
    element("colors").onchange = () => {
      this.color = parseColor(chosen(GROUP));
      input("new-color").value = spellColor(this.color).slice(0, 7);
      onChoice();
    };
    input("new-color").oninput = () => {
      this.take(parseColor(input("new-color").value));
      onChoice();
    };
  }

  /** `colors` come commonest first. A new sample puts one in hand that shows on its background. */
  show(colors: Color[], isNewSample: boolean): void {
    this.#colors = colors.filter((color) => color !== CLEAR).slice(0, MAX_COLORS);
    const [background = CLEAR] = colors;
    const contrast = (color: Color) => Math.abs(lightness(color) - lightness(background));
    const bold = this.#colors.find((color) => contrast(color) > MIN_CONTRAST);
    this.take(isNewSample ? (bold ?? this.#colors[1] ?? parseColor("#f2b84b")) : this.color);
  }

  take(color: Color): void {
    this.color = color;
    const colors = [...new Set([...this.#colors, color])];
    const swatches = colors
      .sort((a, b) => lightness(a) - lightness(b))
      .map((each) => {
        const [name, face] = [spellColor(each), make("span")];
        face.style.backgroundColor = name;
        return swatch(GROUP, name, name, face);
      });
    element("colors").replaceChildren(...swatches);
    choose(GROUP, spellColor(color));
    input("new-color").value = spellColor(color).slice(0, 7);
  }
}
