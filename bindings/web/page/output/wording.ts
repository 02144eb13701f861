// The library's messages name flags. The page names its controls instead.

import type { Remedy } from "../../package/index.js";

const CONTROLS: Readonly<Record<string, string>> = {
  n: "pattern size",
  periodic: "wrapping",
  "periodic-input": "sample wrapping",
  colors: "colour count",
  "tile-size": "tile size",
  chunk: "endless mode",
};

/** As `--pin '3,4=#12a5b8'` or `--pin 3,4=12`. */
export const PIN = /--pin (?:'(-?\d+,-?\d+(?:,\d+)?)=(.*?)'|(-?\d+,-?\d+(?:,\d+)?)=(\S+))/;

export function plainly(text: string): string {
  const plain = text
    .replace(new RegExp(PIN, "g"), "the mark of $2$4 at $1$3")
    .replace(/--template playground-template\.json/g, "the part that was not redone")
    .replace(/--sketch playground-sketch\.\w+/g, "the sketch")
    .replace(/(?<=^|[\s(])(?:--([a-z][a-z-]*)|-(n)\b)(=)?/g, (_, long, short, equals) => {
      const key = String(long ?? short);
      return nameOf(key) + (equals ? " " : "");
    })
    .replace(/\bpin(s?)\b/g, "mark$1")
    .replace(/\bpinning\b/g, "marking");
  return plain.charAt(0).toUpperCase() + plain.slice(1);
}

function nameOf(key: string): string {
  return Object.hasOwn(CONTROLS, key) ? String(CONTROLS[key]) : key;
}

/** What a remedy's button does. */
export function labelOf({ edits }: Remedy): string {
  const entries = Object.entries(edits);
  const set = entries.flatMap(([key, value]) =>
    value === null ? [] : [`${nameOf(key)} ${[value].flat().join(", ")}`],
  );
  return set.length > 0 ? `Use ${set.join(" and ")}` : `Turn off ${nameOf(entries[0]?.[0] ?? "")}`;
}
