// A set of cells as runs along rows, so that a wide brush on a photo stays cheap.

export interface Point {
  x: number;
  y: number;
}

export interface Extent {
  readonly width: number;
  readonly height: number;
}

/** The cells of row `y` from `left` up to, but without, `right`. */
export type Run = readonly [y: number, left: number, right: number];

/** Runs in reading order, of which no two touch. */
export type Area = readonly Run[];

export function union(...areas: (readonly Run[])[]): Area {
  const joined: [number, number, number][] = [];
  for (const [y, left, right] of areas.flat().sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = joined.at(-1);
    if (last?.[0] === y && left <= last[2]) last[2] = Math.max(last[2], right);
    else if (left < right) joined.push([y, left, right]);
  }
  return joined;
}

function byRow(area: Area): (y: number) => Area {
  const rows = new Map<number, Run[]>();
  for (const run of area) rows.set(run[0], [...(rows.get(run[0]) ?? []), run]);
  return (y) => rows.get(y) ?? [];
}

export function without(area: Area, other: Area): Area {
  const row = byRow(other);
  return area.flatMap(([y, left, right]) => {
    const rest: Run[] = [];
    let start = left;
    for (const [, from, to] of row(y)) {
      rest.push([y, start, Math.min(from, right)]);
      start = Math.max(start, to);
    }
    return [...rest, [y, start, right] as const].filter(([, from, to]) => from < to);
  });
}

/** Returns a test for whether a cell is in the area. */
export function membership(area: Area): (cell: Point) => boolean {
  const row = byRow(area);
  return ({ x, y }) => row(y).some(([, left, right]) => left <= x && x < right);
}

export function countOf(area: Area): number {
  return area.reduce((sum, [, left, right]) => sum + right - left, 0);
}

export function overlap(area: Area, other: Area): boolean {
  return countOf(without(area, other)) < countOf(area);
}

export function areaOf(cells: readonly Point[]): Area {
  return union(cells.map(({ x, y }) => [y, x, x + 1]));
}

export function cellsOf(area: Area): Point[] {
  return area.flatMap(([y, left, right]) =>
    Array.from({ length: right - left }, (_, index) => ({ x: left + index, y })),
  );
}

/** The cells under a round brush whose side is odd. */
export function disc({ x, y }: Point, side: number): Area {
  const reach = Math.floor(side / 2);
  return Array.from({ length: 2 * reach + 1 }, (_, row) => {
    const half = Math.floor(Math.sqrt((reach + 0.5) ** 2 - (row - reach) ** 2));
    return [y + row - reach, x - half, x + half + 1];
  });
}

export function moved(area: Area, right: number, down: number): Area {
  return area.map(([y, from, to]) => [y + down, from + right, to + right]);
}

/** The area with all cells that are within `reach` columns and rows of it. */
export function widened(area: Area, reach: number): Area {
  let wide = union(area.map(([y, left, right]) => [y, left - reach, right + reach]));
  for (let done = 0; done < reach;) {
    const step = Math.min(done + 1, reach - done);
    wide = union(moved(wide, 0, -step), wide, moved(wide, 0, step));
    done += step;
  }
  return wide;
}

/** The part that lies on the output. Along an axis that `wraps` names, the rest comes round. */
export function within(area: Area, { width, height }: Extent, wraps = ""): Area {
  const laps = (axis: string) => (wraps.includes(axis) ? [-1, 0, 1] : [0]);
  const copies = laps("y").flatMap((y) => laps("x").map((x) => moved(area, x * width, y * height)));
  const rows = copies.flat().filter(([y]) => y >= 0 && y < height);
  return union(rows.map(([y, left, right]) => [y, Math.max(left, 0), Math.min(right, width)]));
}
