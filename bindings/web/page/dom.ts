// Users' text reaches the page only through `textContent` and attributes, never as markup.

export function find<T extends Element>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

export const element = (id: string): HTMLElement => find(id, HTMLElement);
export const input = (id: string): HTMLInputElement => find(id, HTMLInputElement);
export const button = (id: string): HTMLButtonElement => find(id, HTMLButtonElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function radios(name: string): HTMLInputElement[] {
  return [...document.querySelectorAll<HTMLInputElement>(`input[name="${name}"]`)];
}

export function chosen(name: string): string {
  return radios(name).find((radio) => radio.checked)?.value ?? "";
}

export function choose(name: string, value: string): void {
  for (const radio of radios(name)) radio.checked = radio.value === value;
}

/** One of a group of pictures to choose from. */
export function swatch(group: string, value: string, label: string, face: Node): HTMLElement {
  const radio = make("input", { type: "radio", name: group, value, ariaLabel: label });
  return make("label", { className: "swatch", title: label }, radio, face);
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}
