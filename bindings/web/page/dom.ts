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

export function action(label: string | Node[], onclick: () => void): HTMLButtonElement {
  return make("button", { type: "button", onclick }, make("span", {}, ...[label].flat()));
}

/** Shows a value in a field, and records it as the one to which Ctrl-Z takes typing back. */
export function fill(field: HTMLInputElement, value: string | number): void {
  field.value = field.defaultValue = String(value);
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

/** Offers some words to choose from, unless there is no choice. */
export function showTabs(group: string, labels: readonly string[], picked: number): void {
  const tabs = labels.map((label, index) => {
    const radio = make("input", { type: "radio", name: group, value: String(index) });
    return make("label", { className: "tool", title: label }, radio, make("span", {}, label));
  });
  const holder = element(group);
  // New tabs would lose the keyboard's focus.
  if (holder.textContent !== labels.join("")) holder.replaceChildren(...tabs);
  holder.hidden = labels.length < 2;
  choose(group, String(picked));
}

/** One of a group of pictures to choose from. */
export function swatch(group: string, value: string, label: string, face: Node): HTMLElement {
  const radio = make("input", { type: "radio", name: group, value, ariaLabel: label });
  return make("label", { className: "swatch", title: label }, radio, face);
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}

/** Lets a plain mouse wheel scroll a row. */
export function scrollSideways(row: HTMLElement): void {
  const roll = (event: WheelEvent) => {
    if (event.ctrlKey || Math.abs(event.deltaX) >= Math.abs(event.deltaY)) return;
    event.preventDefault();
    row.scrollBy(event.deltaY, 0);
  };
  row.addEventListener("wheel", roll, { passive: false });
}

/** Returns a function that names the gesture in a field. Steps by arrow or spinner go on with it. */
export function gestureIn(field: HTMLElement): () => symbol {
  let gesture = Symbol();
  const begin = () => (gesture = Symbol());
  field.addEventListener("focus", begin);
  field.addEventListener("pointerdown", begin);
  field.addEventListener("keydown", ({ key }) => key.startsWith("Arrow") || begin());
  return () => gesture;
}
