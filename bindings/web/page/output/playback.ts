import { button, input } from "../dom.js";
import { attempt } from "../notice.js";
import { Client } from "../worker/client.js";
import type { Order } from "../worker/growing.js";

const MILLISECONDS = 3500;

/** Shows a solve again, running or under the slider. */
export class Playback {
  /** What to show in place of the result. */
  frame: ImageBitmap | undefined;
  #frames: ImageBitmap[] = [];
  #order: Order | undefined;
  #animation: number | undefined;
  readonly #client = new Client();
  readonly #slider = input("frame");

  constructor(readonly onFrame: () => void) {
    button("play").onclick = () => {
      if (this.#animation === undefined) attempt(() => this.#play());
      else this.#pause();
    };
    this.#slider.oninput = () => {
      this.#pause();
      this.#seek(this.#slider.valueAsNumber);
    };
  }

  /** With no order there is nothing to play. */
  reset(order?: Order): void {
    this.#client.cancel();
    this.#pause();
    for (const frame of this.#frames) frame.close();
    [this.#order, this.#frames, this.frame] = [order, [], undefined];
    this.#slider.hidden = true;
    button("play").disabled = !order;
  }

  async #play(): Promise<void> {
    if (this.#order && this.#frames.length === 0) {
      this.#client.cancel();
      this.#frames = await this.#client.run("playback", this.#order);
    }
    const last = this.#frames.length - 1;
    const first = this.frame ? this.#slider.valueAsNumber : 0;
    const started = performance.now();
    [this.#slider.max, this.#slider.hidden] = [String(last), false];
    button("play").ariaPressed = "true";
    const step = () => {
      const index = first + Math.floor(((performance.now() - started) * last) / MILLISECONDS);
      this.#seek(Math.min(index, last));
      if (index < last) this.#animation = requestAnimationFrame(step);
      else this.#pause();
    };
    step();
  }

  #pause(): void {
    if (this.#animation !== undefined) cancelAnimationFrame(this.#animation);
    this.#animation = undefined;
    button("play").ariaPressed = "false";
  }

  #seek(index: number): void {
    this.#slider.valueAsNumber = index;
    this.frame = index < this.#frames.length - 1 ? this.#frames[index] : undefined;
    this.onFrame();
  }
}
