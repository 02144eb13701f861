// A canvas of cells that pans, zooms and takes strokes, by mouse, touch and keyboard.

import { contextOf } from "./dom.js";
import { type Box, Layout } from "./layout.js";
import type { Point } from "./state/area.js";

export interface Stroke {
  /** Gets every cell along the way, the first included. */
  touch(cell: Point): void;
  finish(): void;
  abandon(): void;
}

export interface Scene {
  /** The context's unit is one cell. */
  draw(context: CanvasRenderingContext2D, visible: Box): void;
  /** Nothing if dragging should pan. */
  startStroke(): Stroke | undefined;
  /** The brush's width in cells, or 0 if there is none. */
  brush(): number;
}

/** The middle of the view in cells, and a cell's width in CSS pixels. */
export interface Place extends Point {
  zoom: number;
}

const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOM_STEP = 1.5;
const MAX_ZOOM = 256;
const PAN_STEP = 64;
const MARGIN = 12;

export class Stage {
  layout = new Layout();
  /** Is told when the user pans or zooms. */
  onMove: (() => void) | undefined;
  /** Where the corner of cell 0,0 is, and a cell's width, in CSS pixels. */
  #view = { x: 0, y: 0, zoom: 1 };
  #home: Box = { x: 0, y: 0, width: 1, height: 1 };
  #homeZoom = 1;
  /** A cell's height over its width. */
  #aspect = 1;
  #isFitted = true;
  #cursor: Point | undefined;
  #stroke: Stroke | undefined;
  /** The picture must not move under a pointer that is down. */
  #isFitDue = false;
  #isDrawDue = false;
  readonly #pointers = new Map<number, Point>();

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly scene: Scene,
  ) {
    new ResizeObserver(() => (this.#isFitted ? this.fit() : this.redraw())).observe(canvas);
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = () => this.#hideCursor();
    canvas.onfocus = () => this.#showCursor();
    canvas.onblur = () => {
      this.#endLine();
      this.#hideCursor();
    };
    canvas.onkeydown = (event) => this.#type(event);
    canvas.onkeyup = ({ shiftKey }) => shiftKey || this.#endLine();
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
  }

  /** The size of a CSS pixel, in cells. */
  get pixel(): number {
    return 1 / this.#view.zoom;
  }

  get aspect(): number {
    return this.#aspect;
  }

  get visible(): Box {
    const { x, y, zoom } = this.#view;
    const tall = zoom * this.#aspect;
    const { clientWidth, clientHeight } = this.canvas;
    return { x: -x / zoom, y: -y / tall, width: clientWidth / zoom, height: clientHeight / tall };
  }

  get place(): Place {
    const { x, y, width, height } = this.visible;
    return { x: x + width / 2, y: y + height / 2, zoom: this.#view.zoom };
  }

  set place({ x, y, zoom }: Place) {
    const middle = this.#middle();
    this.#view = { x: middle.x - x * zoom, y: middle.y - y * zoom * this.#aspect, zoom };
    this.#isFitted = false;
    this.redraw();
  }

  /** Brings a cell into view, if it is not. */
  reveal(cell: Point): void {
    const [at, { x, y, width, height }] = [this.layout.middleOf(cell), this.visible];
    const isSeen = at.x > x + 1 && at.y > y + 1 && at.x < x + width - 1 && at.y < y + height - 1;
    if (!isSeen && this.#pointers.size === 0) this.place = { ...at, zoom: this.#view.zoom };
  }

  /** Drops a stroke that was begun on something that is no longer there. */
  abandon(): void {
    this.#stroke?.abandon();
    this.#stroke = undefined;
  }

  /** Says what `fit` shows, and fits if that has changed. */
  frame(home: Box, aspect = 1): void {
    if (JSON.stringify([home, aspect]) === JSON.stringify([this.#home, this.#aspect])) {
      this.redraw();
      return;
    }
    [this.#home, this.#aspect] = [home, aspect];
    if (!this.#stroke) this.#cursor = undefined;
    this.fit();
  }

  fit(): void {
    this.#isFitDue = this.#pointers.size > 0;
    if (this.#isFitDue) {
      this.redraw();
      return;
    }
    const { clientWidth, clientHeight } = this.canvas;
    const { x, y, width, height } = this.#home;
    const room = Math.min(
      (clientWidth - 2 * MARGIN) / width,
      (clientHeight - 2 * MARGIN) / (height * this.#aspect),
    );
    // Whole device pixels keep pixel art even.
    const whole = Math.floor(room * devicePixelRatio);
    const zoom = Math.min(MAX_ZOOM, whole >= 4 ? whole / devicePixelRatio : Math.max(room, 0.01));
    this.#view = {
      x: Math.round(clientWidth / 2 - (x + width / 2) * zoom),
      y: Math.round(clientHeight / 2 - (y + height / 2) * zoom * this.#aspect),
      zoom,
    };
    [this.#homeZoom, this.#isFitted] = [zoom, true];
    this.redraw();
  }

  zoomIn(): void {
    this.#zoom(ZOOM_STEP);
  }

  zoomOut(): void {
    this.#zoom(1 / ZOOM_STEP);
  }

  redraw(): void {
    const { x, y, zoom } = this.#view;
    this.canvas.dataset.view = [x, y, zoom, zoom * this.#aspect].join(" ");
    this.canvas.classList.toggle("pans", this.scene.brush() === 0);
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
    });
  }

  /** Draws a picture over `box`, sharp if it is enlarged. */
  paint(context: CanvasRenderingContext2D, picture: ImageBitmap | HTMLCanvasElement, box: Box) {
    context.imageSmoothingQuality = "high";
    context.imageSmoothingEnabled = box.width * this.#view.zoom * devicePixelRatio < picture.width;
    // On whole device pixels, so that no hairline shows between two pictures.
    const transform = context.getTransform();
    const corner = (x: number, y: number) => transform.transformPoint({ x, y });
    const [from, to] = [corner(box.x, box.y), corner(box.x + box.width, box.y + box.height)];
    const [left, top] = [Math.round(from.x), Math.round(from.y)];
    context.resetTransform();
    context.drawImage(picture, left, top, Math.round(to.x) - left, Math.round(to.y) - top);
    context.setTransform(transform);
  }

  #draw(): void {
    const { canvas } = this;
    const context = contextOf(canvas);
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const { x, y, zoom } = this.#view;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(zoom, 0, 0, zoom * this.#aspect, x, y);
    this.scene.draw(context, this.visible);

    const side = this.scene.brush();
    this.#showCursor();
    if (!this.#cursor || side === 0) return;
    const [middle, { width, height }] = [
      this.layout.middleOf(this.#cursor),
      this.layout.boxOf(this.#cursor),
    ];
    const [wide, tall] = [width + side - 1, height + side - 1];
    for (const [color, pixels] of [["#000a", 4] as const, ["#fff", 2] as const]) {
      [context.strokeStyle, context.lineWidth] = [color, pixels * this.pixel];
      context.beginPath();
      if (side > 3) context.ellipse(middle.x, middle.y, wide / 2, tall / 2, 0, 0, 2 * Math.PI);
      else context.rect(middle.x - wide / 2, middle.y - tall / 2, wide, tall);
      context.stroke();
    }
  }

  #zoom(factor: number, about: Point = this.#middle()): void {
    const { x, y, zoom } = this.#view;
    const next = Math.min(MAX_ZOOM, Math.max(this.#homeZoom / 3, zoom * factor));
    const grown = next / zoom;
    this.#view.zoom = next;
    this.#pan((about.x - x) * (1 - grown), (about.y - y) * (1 - grown));
  }

  #pan(right: number, down: number): void {
    this.#view.x += right;
    this.#view.y += down;
    this.#isFitted = false;
    this.redraw();
    this.onMove?.();
  }

  #middle(): Point {
    return { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
  }

  #pointOf(event: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  #cellAt(point: Point): Point {
    const { x, y, zoom } = this.#view;
    return this.layout.cellAt({
      x: (point.x - x) / zoom,
      y: (point.y - y) / (zoom * this.#aspect),
    });
  }

  /** The keyboard has no pointer, so it starts in the middle. */
  #showCursor(): void {
    if (this.#cursor || !this.canvas.matches(":focus-visible")) return;
    this.#cursor = this.#cellAt(this.#middle());
    this.redraw();
  }

  #hideCursor(): void {
    if (!this.#stroke) this.#cursor = undefined;
    this.redraw();
  }

  #press(event: PointerEvent): void {
    const point = this.#pointOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.#endLine();
    this.#pointers.set(event.pointerId, point);
    // What was typed in a field takes effect first, so that the stroke builds on it.
    const typing = document.activeElement;
    if (typing instanceof HTMLElement && typing.matches("input, textarea")) typing.blur();
    // A second finger turns a stroke into a pinch.
    this.#stroke?.abandon();
    const paints = this.#pointers.size === 1 && event.button === 0;
    this.#stroke = paints ? this.scene.startStroke() : undefined;
    this.#cursor = this.#cellAt(point);
    this.#stroke?.touch(this.#cursor);
    this.redraw();
  }

  #move(event: PointerEvent): void {
    const [point, before] = [this.#pointOf(event), this.#pointers.get(event.pointerId)];
    if (before) this.#pointers.set(event.pointerId, point);
    if (before && !this.#stroke) {
      const other = [...this.#pointers.values()].find((pointer) => pointer !== point);
      if (other) {
        const apart = (from: Point) => Math.max(1, Math.hypot(from.x - other.x, from.y - other.y));
        const between = { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 };
        this.#zoom(apart(point) / apart(before), between);
      }
      const share = 1 / this.#pointers.size;
      this.#pan((point.x - before.x) * share, (point.y - before.y) * share);
    }
    if (before ?? !this.#stroke) this.#moveCursor(this.#cellAt(point));
  }

  #moveCursor(to: Point): void {
    const from = this.#cursor ?? to;
    const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    for (let step = 1; this.#stroke && step <= steps; step++) {
      const along = (a: number, b: number) => Math.round(a + ((b - a) * step) / steps);
      this.#stroke.touch({ x: along(from.x, to.x), y: along(from.y, to.y) });
    }
    this.#cursor = to;
    this.redraw();
  }

  #release(event: PointerEvent): void {
    this.#pointers.delete(event.pointerId);
    const stroke = this.#stroke;
    this.#stroke = undefined;
    if (event.type === "pointerup") stroke?.finish();
    else stroke?.abandon();
    if (this.#isFitDue) this.fit();
    this.redraw();
  }

  #roll(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    // A pinch on a touchpad arrives as a slow wheel with Ctrl.
    const speed = event.ctrlKey ? 0.01 : 0.002;
    this.#zoom(Math.exp(-event.deltaY * pixels * speed), this.#pointOf(event));
  }

  #type(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (event.key !== "Shift" && !(arrow && event.shiftKey)) this.#endLine();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = this.#cursor ?? this.#cellAt(this.#middle());
    if (arrow && this.scene.brush() === 0) this.#pan(-arrow.x * PAN_STEP, -arrow.y * PAN_STEP);
    else if (arrow) {
      if (event.shiftKey) this.#startLine(from);
      this.#steerCursor({ x: from.x + arrow.x, y: from.y + arrow.y });
    } else if (event.key === " " || event.key === "Enter") {
      if (!event.repeat) this.#startLine(from);
      this.#endLine();
    } else if (event.key === "+" || event.key === "=") this.zoomIn();
    else if (event.key === "-") this.zoomOut();
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }

  /** Moves the cursor, and the view with it at the edge. */
  #steerCursor(to: Point): void {
    const { x, y, width, height } = this.visible;
    const beyond = (at: number, start: number, length: number) =>
      Math.min(0, at - start) + Math.max(0, at + 1 - start - length);
    const box = this.layout.boxOf(to);
    const [right, down] = [beyond(box.x, x, width), beyond(box.y, y, height)];
    const { zoom } = this.#view;
    if (right !== 0 || down !== 0) this.#pan(-right * zoom, -down * zoom * this.#aspect);
    this.#moveCursor(to);
  }

  /** A line by keyboard is one stroke for as long as Shift is down. */
  #startLine(from: Point): void {
    this.#cursor = from;
    this.#stroke ??= this.scene.startStroke();
    this.#stroke?.touch(from);
  }

  #endLine(): void {
    const stroke = this.#stroke;
    if (!stroke || this.#pointers.size > 0) return;
    this.#stroke = undefined;
    stroke.finish();
    this.redraw();
  }
}
