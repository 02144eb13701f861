import { choose, chosen, element, input, make, swatch } from "../dom.js";
import { MAX_SWATCHES, SHADE_BITS } from "../state/limits.js";
import { CLEAR, type Color, parseColor, spellColor } from "./drawing.js";

const GROUP = "color";
const [MAX_COLORS, MAX_SHADES] = [31, 9];
/** An eighth of the way from black to white. */
const MIN_CONTRAST = 255;

function lightness(color: Color): number {
  return 2 * (color >>> 24) + 5 * ((color >>> 16) & 255) + ((color >>> 8) & 255);
}

/** The commonest colours of a photo are all alike, so it offers one for each common shade. */
function offered(colors: Color[]): Color[] {
  if (colors.length <= MAX_SWATCHES) return colors.slice(0, MAX_COLORS);
  const shades = new Map<number, Color>();
  for (const color of colors) {
    if (!shades.has(color & SHADE_BITS)) shades.set(color & SHADE_BITS, color);
  }
  return [...shades.values()].slice(0, MAX_SHADES);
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
    this.#colors = offered(colors.filter((color) => color !== CLEAR));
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
