// Finds and starts the WebAssembly module, once.

import { Instance } from "./instance.js";

async function fetchModule(url: URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url.href}: status ${String(response.status)}`);
  return response.arrayBuffer();
}

let read = fetchModule;
let compiled: Promise<WebAssembly.Module> | undefined;
let running: Promise<Instance> | undefined;

export function readWith(reader: (url: URL) => Promise<BufferSource>): void {
  read = reader;
}

/** Uses this module, its bytes or its address in place of the `wavetile.wasm` beside this file. */
export async function load(source: WebAssembly.Module | BufferSource | URL): Promise<void> {
  compiled = compile(source);
  running = undefined;
  await instance();
}

async function compile(source: Parameters<typeof load>[0]): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(source instanceof URL ? await read(source) : source);
}

export async function instance(): Promise<Instance> {
  compiled ??= compile(new URL("./wavetile.wasm", import.meta.url));
  const started = (running ??= compiled.then((module) => Instance.start(module)));
  try {
    const current = await started;
    if (!current.hasCrashed) return current;
  } catch (error) {
    compiled = running = undefined;
    throw error;
  }
  if (running === started) running = undefined;
  return instance();
}
