import { load, WavetileError } from "../../package/index.js";
import type { Order, Report } from "./messages.js";
import { tasks } from "./tasks.js";

let loaded: Promise<void> | undefined;

function report(message: Report): void {
  postMessage(message);
}

onmessage = async ({ data: { module, task, argument } }: MessageEvent<Order>) => {
  let shown = 0;
  const onProgress = (progress: number) => {
    if (Math.abs(progress - shown) >= 0.01) report({ progress: (shown = progress) });
  };
  try {
    await (loaded ??= load(module));
    report({ value: await tasks[task](argument as never, onProgress) });
  } catch (error) {
    if (error instanceof WavetileError) report({ facts: error.facts, missing: error.missing });
    else report({ trouble: error instanceof Error ? error.message : String(error) });
  }
};
