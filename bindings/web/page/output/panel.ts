// The output: shows the solver's last good result, and takes the strokes that steer it.

import { button, element, find, input } from "../dom.js";
import { type Box, Layout } from "../layout.js";
import { tellBriefly } from "../notice.js";
import type { Opener } from "../opener.js";
import { thumbnailOf } from "../recent.js";
import { type Scene, Stage, type Stroke } from "../stage.js";
import { type Area, cellsOf, disc, moved, union, within } from "../state/area.js";
import { VARIANTS } from "../state/limits.js";
import { markingOf, takesMarks, withStep } from "../state/project.js";
import { areaOfMarks, keyOf } from "../state/steps.js";
import type { Workspace } from "../state/workspace.js";
import { inWords } from "../wording.js";
import { Looks } from "./looks.js";
import { Overlay } from "./overlays.js";
import { Playback } from "./playback.js";
import { Problems } from "./problems.js";
import { type Shown, Solver } from "./solver.js";
import { markedArea, regrownArea, steered } from "./steering.js";
import { Tools } from "./tools.js";
import { type Piece, World } from "./world.js";

const UNCHANGED =
  "Nothing else fits there, so that part stayed as it was. Brush over a larger part.";

export class OutputPanel implements Scene {
  readonly solver: Solver;
  readonly problems: Problems;
  readonly tools: Tools;
  readonly #work: Workspace;
  readonly #stage = new Stage(find("output", HTMLCanvasElement), this);
  readonly #playback = new Playback(() => this.#stage.redraw());
  readonly #looks = new Looks(() => this.#stage.redraw());
  /** It outlasts its document until the next one has a result or a failure, so nothing flickers. */
  #shown: Shown | undefined;
  #visit = 0;
  #world: World | undefined;
  #brushed: Area = [];

  constructor(readonly opener: Opener) {
    const work = (this.#work = opener.work);
    this.tools = new Tools(() => this.#stage.redraw());
    this.solver = new Solver(work);
    this.problems = new Problems(this.solver, opener);
    button("zoom-in").onclick = () => this.#stage.zoomIn();
    button("zoom-out").onclick = () => this.#stage.zoomOut();
    button("fit").onclick = () => {
      this.#stage.fit();
      if (this.#world) work.note({ place: undefined });
    };
    input("repeat").onchange = () => this.#frame();
    input("endless").onchange = () =>
      work.commit({ ...work.project, endless: input("endless").checked });
    button("clear-marks").onclick = () =>
      work.commit(withStep(work.project, { tool: "unmark", area: markedArea(work.project) }));
    this.#stage.onMove = () => {
      if (this.#world && this.solver.shown) work.note({ place: this.#stage.place });
    };
    this.solver.onProgress = (done) => (find("progress", HTMLProgressElement).value = done);
    this.solver.follow(() => this.#update());
  }

  /** The piece of an endless world that is in the middle of the view. */
  get chunk(): string | null {
    if (!this.#work.project.endless) return null;
    const visible = this.#stage.layout.cellsIn(this.#stage.visible);
    return keyOf(this.#world?.middle(visible) ?? { x: 0, y: 0 });
  }

  brush(): number {
    return this.tools.side;
  }

  draw(context: CanvasRenderingContext2D, visible: Box): void {
    const { layout, pixel } = this.#stage;
    const pieces = this.#world?.look(layout.cellsIn(visible)) ?? this.#copies();
    // The ragged edges of hexagons meet between pixels, so a wider copy lies under each piece.
    for (const spill of layout.isSquare || pieces.length < 2 ? [0] : [pixel, 0]) {
      for (const { box, picture } of pieces) {
        const { x, y } = layout.offsetOf(box);
        const [width, height] = [box.width + 2 * spill, box.height + 2 * spill];
        if (picture)
          this.#stage.paint(context, picture, { x: x - spill, y: y - spill, width, height });
      }
    }
    this.#showActivity();
    if (this.solver.shown) this.#drawMarks(new Overlay(context, this.#stage), this.solver.shown);
  }

  startStroke(): Stroke | undefined {
    const [{ brush, side, name }, { shown }] = [this.tools, this.solver];
    // Until the document that was chosen shows, a stroke would be aimed at another's picture.
    if (!brush || !shown || this.opener.isBusy) return undefined;
    const abandon = () => (this.#brushed = []);
    return {
      touch: (center) => (this.#brushed = union(this.#brushed, this.#onOutput(disc(center, side)))),
      finish: () => {
        const [area, { project }] = [this.#brushed, this.#work];
        abandon();
        const isCurrent = this.solver.isCurrent && this.solver.shown === shown;
        const brushed = { area, name, solution: shown.solution, isCurrent };
        const next = area.length > 0 ? steered(project, brush, brushed) : project;
        if (next !== project) this.#work.commit(next);
      },
      abandon,
    };
  }

  #drawMarks(overlay: Overlay, { solution: { swatches } }: Shown): void {
    const [{ project }, { brush, name }] = [this.#work, this.tools];
    const { keep, sketch } = markingOf(project);
    if (brush === "unmark" && !project.endless) overlay.outline(regrownArea(project), "#ffc857");
    if (takesMarks(project) && (brush === "sketch" || brush === "unmark")) {
      overlay.marks(sketch, swatches, 0.2);
      overlay.outline(areaOfMarks(sketch), "#8fd3ff");
    }
    if (takesMarks(project) && (brush ?? this.solver.failure)) {
      if (!this.solver.isCurrent) overlay.marks(keep, swatches, 0);
      overlay.outline(areaOfMarks(keep), "#fff");
    }
    if (name !== undefined && (brush === "keep" || brush === "sketch")) {
      const wet = cellsOf(this.#brushed).map((cell) => [keyOf(cell), name] as const);
      overlay.marks(Object.fromEntries(wet), swatches, 0);
    }
    overlay.outline(this.#brushed, "#ffc857");
    overlay.trouble(this.problems.places);
  }

  /** The cells of the output that are drawn at these places. */
  #onOutput(area: Area): Area {
    if (this.#world) return area;
    return union(...this.#copies().map(({ box }) => within(moved(area, -box.x, -box.y), box)));
  }

  /** The result once, or three times along each axis that may have a seam, or among its variants. */
  #copies(): Piece[] {
    if (!this.#shown) return [];
    const { width, height, variants, picture: first } = this.#shown.solution;
    const at = (x: number, y: number) => ({ x: x * width, y: y * height, width, height });
    if (variants.length > 0) {
      return [first, ...variants].map((picture, index) => {
        return { box: at(index % VARIANTS.width, Math.floor(index / VARIANTS.width)), picture };
      });
    }
    const [picture, wraps] = [
      this.#playback.frame ?? this.#looks.picture,
      this.#shown.project.job.periodic,
    ];
    const steps = (other: string) =>
      input("repeat").checked && wraps !== other ? [-1, 0, 1] : [0];
    return steps("x").flatMap((y) => steps("y").map((x) => ({ box: at(x, y), picture })));
  }

  #frame(): void {
    if (!this.#shown) return;
    const { width, height, picture } = this.#shown.solution;
    const boxes = this.#copies().map(({ box }) => box);
    const [first = { x: 0, y: 0 }, last = first] = [boxes[0], boxes.at(-1)];
    // A material fills the view, with enough of its copies to show any seam.
    const isClose = this.#world ?? (boxes.length > 1 && this.#shown.solution.maps.length > 0);
    const home = isClose
      ? { x: -width / 4, y: -height / 4, width: 1.5 * width, height: 1.5 * height }
      : { ...first, width: last.x + width - first.x, height: last.y + height - first.y };
    this.#stage.frame(home, picture.height / height / (picture.width / width));
  }

  #update(): void {
    const [{ shown, failure, isSolving, isCurrent }, { project }] = [this.solver, this.#work];
    if (!shown) this.#stage.abandon();
    if (shown !== this.#shown && (shown ?? failure)) this.#show(shown);
    if (isSolving) find("progress", HTMLProgressElement).removeAttribute("value");
    this.#world?.pause(isSolving);
    this.#playback.reset(isCurrent && shown?.solution.canPlay ? this.solver.order() : undefined);
    this.problems.show();
    input("endless").checked = project.endless;
    button("clear-marks").disabled = !takesMarks(project) || markedArea(project).length === 0;
    element("result").classList.toggle("solving", isSolving);
    element("result").classList.toggle("stale", !shown);
    element("result").ariaBusy = "true";
    element("status").textContent = this.#status();
    if (!this.#stage.canvas.checkVisibility()) this.#showActivity();
    this.#stage.redraw();
    const [trouble] = this.problems.places;
    // The card takes its room first.
    if (failure && trouble)
      requestAnimationFrame(() => requestAnimationFrame(() => this.#stage.reveal(trouble)));
  }

  #status(): string {
    const { shown, failure } = this.solver;
    if (!shown) return failure ? "No result" : "Growing…";
    if (failure) return "Showing the last good result";
    if (shown.project.endless) return "Endless: drag to explore";
    const { width, height, depth, variants } = shown.solution;
    const size = [width, height, ...(depth > 1 ? [depth] : [])].join(" × ");
    return variants.length > 0 ? `${variants.length + 1} variants of ${size}` : size;
  }

  #show(shown: Shown | undefined): void {
    const [before, isNewDocument] = [this.#world, this.#visit !== this.#work.visit];
    before?.pause(true);
    [this.#shown, this.#world] = [shown, undefined];
    if (!shown) return;
    this.#visit = this.#work.visit;
    const { project, solution } = shown;
    this.#stage.layout = new Layout(solution.landmarks);
    if (project.endless) {
      const hears = { piece: () => this.#stage.redraw(), failure: this.#hearWorldFail.bind(this) };
      this.#world = new World(shown, this.solver.client, hears, isNewDocument ? undefined : before);
    }
    element("rules").replaceChildren(...inWords(solution.note ?? ""));
    this.tools.show(shown);
    this.#looks.show(solution);
    input("repeat").disabled = project.endless || solution.variants.length > 0;
    if (isNewDocument)
      input("repeat").checked = Boolean(project.job.with ?? project.job.regrow === "edges");
    this.#frame();
    const { place } = this.#work.summary;
    if (isNewDocument) this.#stage.fit();
    if (this.#world && place && (isNewDocument || !before)) this.#stage.place = place;
    this.#work.note({ thumbnail: thumbnailOf(solution.picture) });
    if (solution.isUnchanged) tellBriefly(UNCHANGED);
  }

  #hearWorldFail(error: Error): void {
    if (!this.solver.failure) this.solver.fail(error);
  }

  /** The result counts as busy until it has been drawn. */
  #showActivity(): void {
    const isBusy = this.solver.isSolving || this.#world?.isComplete === false;
    element("result").ariaBusy = String(isBusy);
  }
}
