// Reads which marks a failure blames.

import type { Diagnostic } from "../../package/index.js";
import type { Point } from "./area.js";
import { placeOf } from "./steps.js";

const PLACE = String.raw`-?\d+,-?\d+(?:,\d+)?`;

/** As `--pin '3,4=#12a5b8'` or `--pin 3,4=12`: the place and the value, quoted or else bare. */
export const PIN = new RegExp(
  String.raw`--pin (?:'(${PLACE})=((?:'\\''|[^'])*)'|(${PLACE})=(\S+))`,
);

export function blamedPlaces({ constraints = [] }: Diagnostic): Point[] {
  return constraints.flatMap((label) => {
    const [, quoted, , bare] = PIN.exec(label) ?? [];
    const place = quoted ?? bare;
    return place === undefined ? [] : [placeOf(place)];
  });
}
