// The output: solves the project after each change, and shows the last good result.

import { button, element, find, input } from "../dom.js";
import { type Box, Layout, type Point } from "../layout.js";
import { type Scene, Stage, type Stroke } from "../stage.js";
import type { History } from "../state/history.js";
import { keyOf, type Project, revised } from "../state/project.js";
import { Cancelled, Client } from "../worker/client.js";
import type { Solution } from "../worker/tasks.js";
import { Overlay } from "./overlays.js";
import { Playback } from "./playback.js";
import { Problems } from "./problems.js";
import { steered, under } from "./steering.js";
import { Tools } from "./tools.js";
import { plainly } from "./wording.js";
import { World } from "./world.js";

export interface Shown {
  project: Project;
  solution: Solution;
}

export class OutputPanel implements Scene {
  shown: Shown | undefined;
  readonly problems: Problems;
  readonly #client = new Client();
  readonly #stage = new Stage(find("output", HTMLCanvasElement), this);
  readonly #tools = new Tools(() => this.#stage.redraw());
  readonly #playback = new Playback(() => this.#stage.redraw());
  #world: World | undefined;
  #brushed = new Set<string>();
  #isSolving = false;

  constructor(
    readonly history: History,
    readonly onShown: () => void,
  ) {
    this.problems = new Problems(history);
    button("zoom-in").onclick = () => this.#stage.zoomIn();
    button("zoom-out").onclick = () => this.#stage.zoomOut();
    button("fit").onclick = () => this.#stage.fit();
    input("repeat").onchange = () => this.#frame();
    input("endless").onchange = () =>
      history.commit({ ...history.project, endless: input("endless").checked });
    button("clear-marks").onclick = () =>
      history.commit(revised(history.project, { keep: {}, sketch: {} }));
  }

  /** The piece of an endless world that is in the middle of the view. */
  get chunk(): string | null {
    return this.#world
      ? keyOf(this.#world.middle(this.#stage.layout.cellsIn(this.#stage.visible)))
      : null;
  }

  /** Returns whether it ended in its own right, and not because a newer solve began. */
  async solve(project: Project): Promise<boolean> {
    this.#world?.close();
    this.#client.cancel();
    this.#playback.reset();
    input("endless").checked = project.endless;
    button("clear-marks").disabled =
      Object.keys({ ...project.keep, ...project.sketch }).length === 0;
    const bar = find("progress", HTMLProgressElement);
    bar.removeAttribute("value");
    this.#setSolving(true);
    try {
      const solution = await this.#client.run("solve", project, (done) => (bar.value = done));
      this.#show({ project, solution });
    } catch (error) {
      if (error instanceof Cancelled) return false;
      this.#fail(error as Error);
    }
    this.#setSolving(false);
    return true;
  }

  brush(): number {
    return this.#tools.side;
  }

  draw(context: CanvasRenderingContext2D, visible: Box): void {
    if (!this.shown) return;
    const { solution } = this.shown;
    const picture = this.#playback.frame ?? solution.picture;
    const { layout } = this.#stage;
    const pieces =
      this.#world?.look(layout.cellsIn(visible)) ?? this.#copies().map((box) => ({ box, picture }));
    for (const { box, picture } of pieces) {
      if (picture) this.#stage.place(context, picture, { ...box, ...layout.offsetOf(box) });
    }
    this.#showActivity();

    const { project } = this.history;
    const { brush, name } = this.#tools;
    const overlay = new Overlay(context, this.#stage);
    if (brush === "sketch" || brush === "erase") {
      overlay.marks(project.sketch, solution, 0.2);
      overlay.outline(Object.keys(project.sketch), "#8fd3ff");
    }
    if (brush) {
      if (project !== this.shown.project) overlay.marks(project.keep, solution, 0);
      overlay.outline(Object.keys(project.keep), "#fff");
    }
    if (name !== undefined && (brush === "keep" || brush === "sketch")) {
      const wet = Object.fromEntries([...this.#brushed].map((key) => [key, name]));
      overlay.marks(wet, solution, 0);
    }
    overlay.outline(this.#brushed, "#ffc857");
    overlay.trouble(this.problems.places);
  }

  startStroke(): Stroke | undefined {
    const { brush, side, name } = this.#tools;
    if (!brush || !this.shown) return undefined;
    const { solution } = this.shown;
    const cells = (this.#brushed = new Set<string>());
    const abandon = () => (this.#brushed = new Set());
    return {
      touch: (center) => {
        for (const cell of under(center, side).flatMap((at) => this.#inOutput(at, solution))) {
          cells.add(keyOf(cell));
        }
      },
      finish: () => {
        abandon();
        if (cells.size === 0) return;
        this.history.commit(steered(this.history.project, brush, { cells, name, solution }));
      },
      abandon,
    };
  }

  /** The cell of the output that is drawn at this place, if any. */
  #inOutput(at: Point, { width, height }: Solution): Point[] {
    if (this.#world) return [at];
    const holds = ({ x, y }: Box) =>
      at.x >= x && at.y >= y && at.x < x + width && at.y < y + height;
    return this.#copies()
      .filter(holds)
      .map(({ x, y }) => ({ x: at.x - x, y: at.y - y }));
  }

  /** Where the result is drawn: once, or three times along each axis that may have a seam. */
  #copies(): Box[] {
    const { width = 1, height = 1 } = this.shown?.solution ?? {};
    const wraps = this.shown?.project.job.periodic;
    const steps = (other: string) =>
      input("repeat").checked && wraps !== other ? [-1, 0, 1] : [0];
    return steps("x").flatMap((y) =>
      steps("y").map((x) => ({ x: x * width, y: y * height, width, height })),
    );
  }

  #frame(): void {
    if (!this.shown) return;
    const { width, height, picture } = this.shown.solution;
    const [first = { x: 0, y: 0 }] = this.#copies();
    const { x, y } = this.#world ? { x: -width / 4, y: -height / 4 } : first;
    const aspect = picture.height / height / (picture.width / width);
    this.#stage.frame({ x, y, width: width - 2 * x, height: height - 2 * y }, aspect);
  }

  #show(shown: Shown): void {
    const { project, solution } = shown;
    this.shown?.solution.picture.close();
    this.shown = shown;
    this.#stage.layout = new Layout(solution.landmarks);
    const hears = { piece: () => this.#stage.redraw(), failure: this.#fail.bind(this) };
    this.#world = project.endless ? new World(project, solution, this.#client, hears) : undefined;
    this.problems.showSuccess(solution.warnings);
    element("rules").textContent = plainly(solution.note ?? "");
    this.#tools.show(project, solution);
    this.#playback.reset(project.endless ? undefined : project);
    input("repeat").disabled = project.endless;
    const { width, height, depth } = solution;
    const size = [width, height, ...(depth > 1 ? [depth] : [])].join(" × ");
    element("status").textContent = project.endless ? "Endless: drag to explore" : size;
    this.#frame();
    this.onShown();
  }

  #fail(error: Error): void {
    this.problems.showFailure(error);
    // The message keeps to the other side, so that it does not hide the place.
    const { x, width } = this.#stage.visible;
    element("problem").classList.toggle("aside", (this.problems.places[0]?.x ?? x) > x + width / 2);
    element("status").textContent = this.shown ? "Showing the last good result" : "No result";
    this.#stage.redraw();
  }

  #setSolving(isSolving: boolean): void {
    this.#isSolving = isSolving;
    element("result").classList.toggle("solving", isSolving);
    element("result").ariaBusy = "true";
    if (!this.shown) this.#showActivity();
    this.#stage.redraw();
  }

  /** The result counts as busy until it has been drawn. */
  #showActivity(): void {
    element("result").ariaBusy = String(this.#isSolving || this.#world?.isComplete === false);
  }
}
