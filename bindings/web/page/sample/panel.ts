// The sample: a pixel editor for a picture, and a preview and its text for anything else.

import type { Bytes } from "../../package/index.js";
import { button, choose, chosen, element, find, input } from "../dom.js";
import { attempt } from "../notice.js";
import { type Scene, Stage, type Stroke } from "../stage.js";
import type { History } from "../state/history.js";
import { MAX_EDITED_SIDE, MAX_EDITED_TEXT_BYTES } from "../state/limits.js";
import { baseName, extensionOf, isPicture, withoutExtension } from "../state/names.js";
import { inputOf, newProject, type Project, withInput } from "../state/project.js";
import { Client } from "../worker/client.js";
import { CLEAR, Drawing, parseColor } from "./drawing.js";
import { Palette } from "./palette.js";

const TOOL = "sample-tool";
const TYPING_PAUSE = 400;

export class SamplePanel implements Scene {
  readonly #stage = new Stage(find("sample", HTMLCanvasElement), this);
  readonly #text = find("sample-text", HTMLTextAreaElement);
  readonly #previews = new Client();
  readonly #palette = new Palette(() => {
    if (chosen(TOOL) !== "fill") choose(TOOL, "pencil");
  });
  /** A browser's decoder rounds translucent colours, so our own files are not decoded again. */
  readonly #drawings = new WeakMap<Bytes, Drawing>();
  #shown: Project | undefined;
  #drawing: Drawing | undefined;
  #picture: ImageBitmap | HTMLCanvasElement | undefined;

  constructor(readonly history: History) {
    const sides = [input("sample-width"), input("sample-height")] as const;
    for (const side of sides) {
      side.max = String(MAX_EDITED_SIDE);
      side.onchange = () => {
        if (!sides.every((each) => each.reportValidity())) return;
        const resized = this.#drawing?.resized(sides[0].valueAsNumber, sides[1].valueAsNumber);
        if (resized) this.#commit(resized);
      };
    }
    button("new").onclick = () => {
      const files = { "drawing.png": Drawing.from(16, 16, () => parseColor("#27304a")).toPng() };
      const job = { samples: ["drawing.png"], size: "72x48", periodic: "xy", seed: 1 };
      history.commit(newProject("drawing", files, job));
    };
    this.#followTyping();
    history.follow(() => attempt(() => this.#show(history.project)));
  }

  brush(): number {
    return this.#drawing ? 1 : 0;
  }

  draw(context: CanvasRenderingContext2D): void {
    if (!this.#picture) return;
    const { width, height } = this.#picture;
    this.#stage.place(context, this.#picture, { x: 0, y: 0, width, height });
    if (!this.#drawing || this.#stage.pixel > 1 / 7) return;
    context.beginPath();
    for (let x = 0; x <= width; x++) context.rect(x, 0, 0, height);
    for (let y = 0; y <= height; y++) context.rect(0, y, width, 0);
    [context.strokeStyle, context.lineWidth] = ["#80808030", this.#stage.pixel];
    context.stroke();
  }

  startStroke(): Stroke | undefined {
    const before = this.#drawing;
    if (!before) return undefined;
    const [drawing, tool] = [before.copy(), chosen(TOOL)];
    const color = tool === "eraser" ? CLEAR : this.#palette.color;
    let hasChanged = false;
    return {
      touch: (cell) => {
        if (tool === "picker") this.#palette.take(drawing.get(cell) ?? color);
        else if (tool === "fill" ? drawing.fill(cell, color) : drawing.set(cell, color)) {
          hasChanged = true;
          this.#picture = drawing.toCanvas();
        }
      },
      finish: () => {
        if (tool === "picker") choose(TOOL, "pencil");
        if (hasChanged) this.#commit(drawing);
      },
      abandon: () => (this.#picture = before.toCanvas()),
    };
  }

  #commit(drawing: Drawing): void {
    const { project } = this.history;
    const [path, png] = [inputOf(project), drawing.toPng()];
    this.#drawings.set(png, drawing);
    const asPng = extensionOf(path) === "png" ? path : `${withoutExtension(path)}.png`;
    this.history.commit(withInput(project, asPng, png));
  }

  #followTyping(): void {
    let timer: number | undefined;
    const commit = () => {
      if (timer === undefined) return;
      clearTimeout(timer);
      timer = undefined;
      const { project } = this.history;
      const bytes = new TextEncoder().encode(this.#text.value);
      this.history.commit(withInput(project, inputOf(project), bytes));
    };
    this.#text.onblur = commit;
    this.#text.oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(commit, TYPING_PAUSE);
    };
  }

  async #show(project: Project): Promise<void> {
    const [before, path] = [this.#shown, inputOf(project)];
    if (before?.files === project.files && inputOf(before) === path) return;
    this.#shown = project;
    this.#previews.cancel();
    const bytes = Object.hasOwn(project.files, path) ? project.files[path] : undefined;
    element("sample-title").textContent = project.job.tiles ? "Tile set" : "Sample";
    element("sample-name").textContent = baseName(path);
    this.#showText(path, bytes);

    let drawing = bytes && this.#drawings.get(bytes);
    let picture: ImageBitmap | undefined;
    if (!drawing) {
      this.#drawing = undefined;
      picture = await this.#pictureOf(project, bytes);
      if (this.#shown !== project) return;
      const isSmall = picture && Math.max(picture.width, picture.height) <= MAX_EDITED_SIDE;
      if (picture && isSmall && isPicture(path)) drawing = Drawing.of(picture);
    }
    [this.#drawing, this.#picture] = [drawing, drawing?.toCanvas() ?? picture];
    const { width = 1, height = 1 } = this.#picture ?? {};
    element("editor").hidden = !drawing;
    element("too-large").hidden = !picture || !isPicture(path) || drawing !== undefined;
    input("sample-width").valueAsNumber = width;
    input("sample-height").valueAsNumber = height;
    if (drawing) this.#palette.show(drawing.colors(), before?.name !== project.name);
    this.#stage.frame({ x: 0, y: 0, width, height });
  }

  #showText(path: string, bytes: Bytes | undefined): void {
    const isSmall = bytes !== undefined && bytes.length <= MAX_EDITED_TEXT_BYTES;
    const isText = isSmall && !isPicture(path) && !bytes.includes(0);
    element("sample-source").hidden = !isText;
    const text = isText ? new TextDecoder().decode(bytes) : "";
    if (this.#text.value !== text) this.#text.value = text;
  }

  /** Nothing if the input is broken, which the output reports. */
  async #pictureOf(project: Project, bytes?: Bytes): Promise<ImageBitmap | undefined> {
    const loading =
      bytes && isPicture(inputOf(project))
        ? createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" })
        : this.#previews.run("preview", project);
    return loading.catch(() => undefined);
  }
}
