// The samples: a pixel editor for a picture, and a preview and its text for anything else.

import type { Bytes } from "../../package/index.js";
import { button, choose, chosen, element, fill, find, gestureIn, input, showTabs } from "../dom.js";
import { attempt } from "../notice.js";
import type { Opener } from "../opener.js";
import { type Scene, Stage, type Stroke } from "../stage.js";
import { MAX_EDITED_SIDE, MAX_EDITED_TEXT_BYTES } from "../state/limits.js";
import { roleOf } from "../state/material.js";
import { baseName, extensionOf, isPicture, stemOf, withoutExtension } from "../state/names.js";
import { inputsOf, mapsOf, newProject, type Project, withInput } from "../state/project.js";
import { newDocument, type Workspace } from "../state/workspace.js";
import { Client } from "../worker/client.js";
import { CLEAR, Drawing, parseColor } from "./drawing.js";
import { Palette } from "./palette.js";

const [TOOL, TABS] = ["sample-tool", "sample-tabs"];
/** Typing that rests this long starts another undo step. */
const TYPING_PAUSE = 1500;

function blankDrawing(): Project {
  const files = { "drawing.png": Drawing.from(16, 16, () => parseColor("#27304a")).toPng() };
  const job = { samples: ["drawing.png"], size: "72x48", periodic: "xy", seed: 1 };
  return newProject("drawing", files, job);
}

function pathsOf(project: Project): string[] {
  return [...inputsOf(project), ...mapsOf(project).map(({ input }) => input)];
}

/** The maps of one material go by their roles, and several samples by their names. */
function labelsOf(project: Project): string[] {
  const paths = pathsOf(project);
  if (inputsOf(project).length > 1) return paths.map(stemOf);
  return paths.map((path, index) => roleOf(path) ?? (index === 0 ? "Colour" : stemOf(path)));
}

export class SamplePanel implements Scene {
  readonly #work: Workspace;
  readonly #stage = new Stage(find("sample", HTMLCanvasElement), this);
  readonly #text = find("sample-text", HTMLTextAreaElement);
  readonly #previews = new Client();
  readonly #palette = new Palette(() => {
    if (chosen(TOOL) !== "fill") choose(TOOL, "pencil");
  });
  /** A browser's decoder rounds translucent colours, so our own files are not decoded again. */
  readonly #drawings = new WeakMap<Bytes, Drawing>();
  /** Which of the project's samples and maps is shown. */
  #index = 0;
  #shown: { files: Project["files"]; path: string; visit: number } | undefined;
  #drawing: Drawing | undefined;
  #picture: ImageBitmap | HTMLCanvasElement | undefined;

  constructor(opener: Opener) {
    this.#work = opener.work;
    const sides = [input("sample-width"), input("sample-height")] as const;
    for (const side of sides) {
      const gesture = gestureIn(side);
      side.max = String(MAX_EDITED_SIDE);
      side.onchange = () => {
        if (side.value === side.defaultValue || !sides.every((it) => it.reportValidity())) return;
        const resized = this.#drawing?.resized(sides[0].valueAsNumber, sides[1].valueAsNumber);
        if (resized) this.#commit(resized, gesture());
      };
    }
    button("new").onclick = () =>
      opener.open("a new drawing", () => Promise.resolve(newDocument(blankDrawing(), true)));
    element(TABS).onchange = () => {
      this.#index = Number(chosen(TABS));
      attempt(() => this.#show());
    };
    this.#followTyping();
    this.#work.follow(() => attempt(() => this.#show()));
  }

  brush(): number {
    return this.#drawing ? 1 : 0;
  }

  draw(context: CanvasRenderingContext2D): void {
    if (!this.#picture) return;
    const { width, height } = this.#picture;
    this.#stage.paint(context, this.#picture, { x: 0, y: 0, width, height });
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

  get #path(): string {
    return pathsOf(this.#work.project)[this.#index] ?? "";
  }

  #commit(drawing: Drawing, gesture?: symbol): void {
    const [path, png] = [this.#path, drawing.toPng()];
    this.#drawings.set(png, drawing);
    const asPng = extensionOf(path) === "png" ? path : `${withoutExtension(path)}.png`;
    this.#work.commit(withInput(this.#work.project, path, asPng, png), gesture);
  }

  #followTyping(): void {
    let [gesture, lastKey] = [Symbol(), 0];
    this.#text.oninput = ({ timeStamp }) => {
      if (timeStamp > lastKey + TYPING_PAUSE) gesture = Symbol();
      lastKey = timeStamp;
      const bytes = new TextEncoder().encode(this.#text.value);
      this.#work.commit(withInput(this.#work.project, this.#path, this.#path, bytes), gesture);
    };
  }

  async #show(): Promise<void> {
    const [before, { project, visit }] = [this.#shown, this.#work];
    const [paths, isNew] = [pathsOf(project), before?.visit !== visit];
    if (isNew || this.#index >= paths.length) this.#index = 0;
    const path = this.#path;
    showTabs(TABS, labelsOf(project), this.#index);
    if (!isNew && before?.files === project.files && before.path === path) return;

    const shown = (this.#shown = { files: project.files, path, visit });
    this.#stage.abandon();
    this.#previews.cancel();
    const bytes = Object.hasOwn(project.files, path) ? project.files[path] : undefined;
    element("sample-title").textContent = project.job.tiles ? "Tile set" : "Sample";
    element("sample-name").textContent = baseName(path);
    this.#showText(path, bytes);

    const isEditable = isPicture(path) && inputsOf(project).includes(path);
    let drawing = bytes && this.#drawings.get(bytes);
    let picture: ImageBitmap | undefined;
    if (!drawing) {
      this.#drawing = undefined;
      this.#stage.canvas.ariaBusy = "true";
      picture = await this.#pictureOf(project, path, bytes);
      if (this.#shown !== shown) return;
      const isSmall = picture && Math.max(picture.width, picture.height) <= MAX_EDITED_SIDE;
      if (picture && isSmall && isEditable) drawing = Drawing.of(picture);
    }
    [this.#drawing, this.#picture] = [drawing, drawing?.toCanvas() ?? picture];
    const { width = 1, height = 1 } = this.#picture ?? {};
    this.#stage.canvas.ariaBusy = "false";
    element("editor").hidden = !drawing;
    element("too-large").hidden = !picture || !isEditable || drawing !== undefined;
    element("too-large").textContent = `At ${width} × ${height} it is too large to draw on here.`;
    fill(input("sample-width"), width);
    fill(input("sample-height"), height);
    if (drawing) this.#palette.show(drawing.colors(), isNew);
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
  async #pictureOf(project: Project, path: string, bytes?: Bytes) {
    const asked = this.#shown;
    const drawnByLibrary = async () =>
      this.#shown === asked ? this.#previews.run("preview", { project, path }) : undefined;
    const loading =
      bytes && isPicture(path)
        ? createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" }).catch(
            drawnByLibrary,
          )
        : drawnByLibrary();
    return loading.catch(() => undefined);
  }
}
