// The library's messages name flags, colour codes and paths. The page names its controls and
// shows swatches instead.

import type { Remedy } from "../package/index.js";
import { contextOf, make } from "./dom.js";
import { PIN } from "./state/blame.js";
import { baseName, OWN } from "./state/names.js";
import type { Swatches } from "./worker/swatches.js";

type Piece = Node | string;
type Spelling = (match: RegExpExecArray, swatches: Swatches | undefined) => Piece[];

/** The label of the control for a key, or for a key with one value, such as `regrow edges`. */
function labelFor(key: string): string | undefined {
  const name = CSS.escape(key);
  const control = document.querySelector(`[data-key="${name}"], [data-for="${name}"]`);
  const label = (control as HTMLInputElement | null)?.labels?.[0] ?? control;
  return control?.getAttribute("data-label") ?? label?.textContent.trim();
}

function control(key: string): Piece {
  const label = labelFor(key);
  return label === undefined
    ? make("code", { title: "A key of the job file, under More settings" }, key)
    : make("b", {}, label);
}

/** The words of a list's entry for this value, where the control is a list. */
function choiceFor(key: string, value: string): string {
  const option = `[data-key="${CSS.escape(key)}"] option[value="${CSS.escape(value)}"]`;
  return document.querySelector(option)?.textContent ?? value;
}

export function faceOf({ names, strip }: Swatches, index: number): HTMLCanvasElement {
  const width = strip.width / names.length;
  const face = make("canvas", { width, height: strip.height });
  contextOf(face).drawImage(strip, -index * width, 0);
  return face;
}

function value(name: string, swatches: Swatches | undefined): Piece[] {
  if (name === `${OWN}air`) return ["air"];
  const [isColor, index] = [/^#[\da-f]{6,16}$/.test(name), swatches?.names.indexOf(name) ?? -1];
  if (!isColor && index < 0) return [`“${name}”`];
  const face = swatches && index >= 0 ? faceOf(swatches, index) : make("span");
  if (index < 0) face.style.backgroundColor = name;
  Object.assign(face, { className: "chip", title: name, role: "img", ariaLabel: name });
  // A tile's name can say more than its picture.
  return !isColor && /\p{L}{2}/u.test(name) ? [face, ` ${name}`] : [face];
}

const SPELLINGS: [RegExp, Spelling][] = [
  [
    PIN,
    ([, place, quoted, barePlace = "", bare = ""], swatches) => [
      "the mark of ",
      ...value(quoted?.replaceAll("'\\''", "'") ?? bare, swatches),
      ` at ${place ?? barePlace}`,
    ],
  ],
  [/--sketch \S*playground-\S+/, () => ["the sketch"]],
  [
    /(?:--(?:regrow|template) )?[^\s(]*playground-(?:held|part)[\w.-]*\w/,
    () => ["the rest of the picture"],
  ],
  [/--(regrow (?:edges|holes|inside))/, ([, key = ""]) => [control(key)]],
  [
    /(?<=^|[\s(])(?:--([a-z][a-z-]*)|-(n)\b)(=?)/,
    ([, long, short = "", equals]) => [control(long ?? short), equals ? " " : ""],
  ],
  [/'?(#[\da-f]{6,16})\b'?/, ([, color = ""], swatches) => value(color, swatches)],
  [/(?<=^|\s)'([^'\s]+)'(?=$|[\s,;.])/, ([, name = ""], swatches) => value(name, swatches)],
  [/(?<=^|[\s(])(?:[^\s/:()"]*\/)+[^\s/]+\.\w+/, ([path]) => [baseName(path)]],
  [/\bpin(s?)\b(?![.\w-]\w)/, ([, plural = ""]) => [`mark${plural}`]],
  [/\bpinning\b/, () => ["marking"]],
  [/\bflag(s?)\b(?![.\w-]\w)/, ([, plural = ""]) => [`setting${plural}`]],
];

function pieces(text: string, swatches: Swatches | undefined): Piece[] {
  const found = SPELLINGS.flatMap(([pattern, spell]) => {
    const match = pattern.exec(text);
    return match ? [{ match, spell }] : [];
  });
  const [first] = found.sort((a, b) => a.match.index - b.match.index);
  if (!first) return [text];
  const { match, spell } = first;
  const rest = text.slice(match.index + match[0].length);
  return [text.slice(0, match.index), ...spell(match, swatches), ...pieces(rest, swatches)];
}

/** A message as the page shows it. It starts with a capital, unless it starts with a file's name. */
export function inWords(text: string, swatches?: Swatches): Node[] {
  const [first = "", ...rest] = pieces(text, swatches).filter((piece) => piece !== "");
  const isWord = typeof first === "string" && !/^\S+\.\w/.test(first);
  const lead = isWord ? first.charAt(0).toUpperCase() + first.slice(1) : first;
  return [lead, ...rest].map((piece) => (typeof piece === "string" ? new Text(piece) : piece));
}

/** What a remedy's button does. */
export function labelOf({ edits }: Remedy, swatches?: Swatches): Node[] {
  const set = Object.entries(edits).flatMap(([key, values]) => {
    if (values === null) return [];
    if (key === "seed") return ["try another seed"];
    const text = [values].flat().map((each) => choiceFor(key, each));
    return [values === "true" ? `turn on --${key}` : `set --${key} to ${text.join(", ")}`];
  });
  const text = set.length > 0 ? set.join(" and ") : `turn off --${Object.keys(edits)[0] ?? ""}`;
  return inWords(text, swatches);
}
