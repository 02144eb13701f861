// The page's end of a worker.

import { WavetileError } from "../../package/error.js";
import type { Order, Report, Tasks } from "./messages.js";

export class Cancelled extends Error {}

interface Waiting {
  order: Omit<Order, "module">;
  resolve: (value: never) => void;
  reject: (error: Error) => void;
  onProgress: ((fraction: number) => void) | undefined;
}

/** Compiled once, so that a new worker starts at once. */
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch("wavetile.wasm");
  if (!response.ok) throw new Error("wavetile.wasm could not be loaded; reload the page");
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Runs tasks one after another, off the page's thread. */
export class Client {
  #worker: Worker | undefined;
  #queue: Waiting[] = [];

  run<Task extends keyof Tasks>(
    task: Task,
    argument: Parameters<Tasks[Task]>[0],
    onProgress?: (fraction: number) => void,
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ order: { task, argument }, resolve, reject, onProgress });
      if (this.#queue.length === 1) void this.#start();
    });
  }

  /** A busy worker hears nothing, so it is replaced. */
  cancel(): void {
    if (this.#queue.length > 0) this.#fail(new Cancelled());
  }

  #fail(error: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#queue.splice(0)) reject(error);
  }

  async #start(): Promise<void> {
    const [first] = this.#queue;
    if (!first) return;
    const worker = (this.#worker ??= this.#spawn());
    try {
      const module = await (compiled ??= compile());
      if (worker === this.#worker) worker.postMessage({ ...first.order, module } satisfies Order);
    } catch (error) {
      compiled = undefined;
      this.#fail(error as Error);
    }
  }

  #spawn(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker === this.#worker) this.#hear(data);
    };
    worker.onerror = () => {
      if (worker === this.#worker) this.#fail(new Error("the solver stopped; reload the page"));
    };
    return worker;
  }

  #hear(report: Report): void {
    if ("progress" in report) {
      this.#queue[0]?.onProgress?.(report.progress);
      return;
    }
    const done = this.#queue.shift();
    if ("value" in report) done?.resolve(report.value as never);
    else if ("facts" in report) done?.reject(new WavetileError(report.facts, report.missing));
    else {
      done?.reject(new Error(report.trouble));
      // It may have crashed, and what it holds with it.
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    void this.#start();
  }
}
