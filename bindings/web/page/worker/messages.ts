import type { Diagnostic } from "../../package/index.js";
import type { tasks } from "./tasks.js";

export type Tasks = typeof tasks;

export interface Order {
  module: WebAssembly.Module;
  task: keyof Tasks;
  argument: unknown;
}

export type Report =
  | { progress: number }
  | { value: unknown }
  | { facts: Diagnostic; missing: readonly string[] }
  | { trouble: string };
