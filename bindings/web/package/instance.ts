// Passes messages to the WebAssembly module. `module/lib.rs` is the other end.

import { WavetileError } from "./error.js";
import { tidy } from "./paths.js";
import type { Bytes, Diagnostic, OnProgress } from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  part: (length: number) => number;
  call: () => number;
}

export interface Request {
  head: object;
  parts?: readonly Uint8Array[];
  /** The files that the job was given. */
  names?: readonly string[];
  onProgress?: OnProgress | undefined;
}

export interface Reply<T> {
  value: T;
  parts: Bytes[];
}

interface Call {
  replies: Bytes[];
  onProgress: OnProgress | undefined;
  /** What `onProgress` threw, which must not unwind through the module. */
  thrown?: { error: unknown };
}

const spellBigInt = (_: string, value: unknown): unknown =>
  typeof value === "bigint" ? value.toString() : value;

export class Instance {
  /** After a trap the module's memory cannot be trusted. */
  hasCrashed = false;
  #exports!: Exports;
  #call: Call | undefined;

  static async start(module: WebAssembly.Module): Promise<Instance> {
    const instance = new Instance();
    const host = {
      reply: (start: number, length: number) =>
        instance.#call?.replies.push(instance.#view(start, length).slice()),
      progress: (fraction: number) => Number(instance.#proceeds(fraction)),
    };
    const { exports } = await WebAssembly.instantiate(module, { host });
    instance.#exports = exports as unknown as Exports;
    return instance;
  }

  ask<T>({ head, parts = [], names = [], onProgress }: Request): Reply<T> {
    if (this.hasCrashed) throw new Error("wavetile crashed earlier; prepare the job again");
    if (this.#call) throw new Error("wavetile cannot be called from onProgress");
    const json = new TextEncoder().encode(JSON.stringify(head, spellBigInt));
    const call: Call = { replies: [], onProgress };
    const succeeded = this.#make(call, [json, ...parts]);
    if (call.thrown) throw call.thrown.error;

    const [first, ...rest] = call.replies;
    const value: unknown = JSON.parse(new TextDecoder().decode(first));
    if (succeeded) return { value: value as T, parts: rest };
    const { requested, ...facts } = value as Diagnostic & { requested: string[] };
    const given = new Set(names.map(tidy));
    const missing = new Set(requested.map(tidy).filter((path) => !given.has(path)));
    throw new WavetileError(facts, [...missing]);
  }

  #make(call: Call, parts: readonly Uint8Array[]): boolean {
    this.#call = call;
    try {
      for (const part of parts) this.#view(this.#exports.part(part.length), part.length).set(part);
      return this.#exports.call() !== 0;
    } catch (cause) {
      this.hasCrashed = true;
      const [panic] = call.replies;
      const reason = panic ? new TextDecoder().decode(panic) : "it ran out of memory";
      throw new Error(`wavetile crashed: ${reason}; try a smaller size or sample`, { cause });
    } finally {
      this.#call = undefined;
    }
  }

  #proceeds(fraction: number): boolean {
    const call = this.#call;
    if (!call || call.thrown) return false;
    try {
      return call.onProgress?.(fraction) !== false;
    } catch (error) {
      call.thrown = { error };
      return false;
    }
  }

  /** The module's addresses arrive as signed numbers. */
  #view(start: number, length: number): Bytes {
    return new Uint8Array(this.#exports.memory.buffer, start >>> 0, length >>> 0);
  }
}
