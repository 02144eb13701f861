// Grows a project's result: first the whole output, and then each step on top of the last picture.
// A step that fails leaves its work to the next, which may have removed the mark at fault.

import { type Generated, type OnProgress, prepare, type Prepared } from "../../package/index.js";
import { WavetileError } from "../../package/index.js";
import { type Area, areaOf, countOf, union, widened, within } from "../state/area.js";
import { markingOf, type Project, takesMarks } from "../state/project.js";
import { areaOfMarks, keyOf, type Marking, markingAfter } from "../state/steps.js";
import { type Names, NO_MARKS, placeOf, type Step } from "../state/steps.js";
import { type Recipe, withMarks } from "./guides.js";
import { holding, regrowing } from "./holding.js";
import { adapted, areEqual, jobOf, plainOf } from "./preparing.js";

/** The recipe of the result after so many steps, which spares a new worker from taking them. */
export interface Known {
  steps: number;
  recipe: Recipe;
}

export interface Order {
  project: Project;
  known?: Known | undefined;
}

export interface Made {
  recipe: Recipe;
  prepared: Prepared;
  result: Generated;
}

export interface Grown extends Made {
  plain: Prepared;
  /** The last step was a regrow, and the rules led back to what was there. */
  isUnchanged: boolean;
}

/** The cells that a new mark frees around itself at first. It gets twice as many until it fits. */
const ROOM = { pixels: 6, characters: 3, tiles: 3 };
/** So many pieces of an endless world are tried for the latest marks, before it is shown. */
const MAX_TRIED_PIECES = 9;

/** What the steps since the last result have asked for. */
interface Todo extends Marking {
  regrown: Area;
  turn: number;
  over?: Names | undefined;
}

const NOTHING: Todo = { ...NO_MARKS, regrown: [], turn: 0 };

function todoAfter(todo: Todo, step: Step): Todo {
  if (step.tool === "keep" && step.isMet) {
    return todoAfter(todo, { tool: "unmark", area: areaOfMarks(step.marks) });
  }
  if (step.tool !== "regrow") return { ...todo, ...markingAfter(todo, step) };
  const regrown = union(todo.regrown, step.area);
  return { ...todo, regrown, turn: step.turn, over: step.over ?? todo.over };
}

/** Whether the failure could go away if less of the picture were held. */
function needsRoom(error: unknown): boolean {
  if (!(error instanceof WavetileError)) return false;
  const { status, constraints = [] } = error.facts;
  const blamesPicture = constraints.some((flag) => flag.startsWith("--regrow"));
  return status === "gave_up" || (status === "impossible" && blamesPicture);
}

/** The recipe that makes the whole output at once from these marks. */
export function wholeRecipe(project: Project, marking: Marking, plain: Prepared): Recipe {
  const bare = { job: jobOf(project), files: {} };
  return withMarks(bare, takesMarks(project) ? marking : NO_MARKS, plain);
}

class Growth {
  made: Made | undefined;
  failure: Error | undefined;
  isUnchanged = false;
  /** The steps that have been taken, as JSON. */
  taken: string[] = [];
  onProgress: OnProgress | undefined;
  #marking: Marking;
  #todo = NOTHING;

  constructor(
    readonly project: Project,
    public plain: Prepared,
  ) {
    this.#marking = project.endless ? markingOf(project) : project;
  }

  async start(known: Known | undefined): Promise<void> {
    const { steps, endless } = this.project;
    if (known && !endless) {
      for (const step of steps.slice(0, known.steps)) this.#note(step);
      this.#todo = NOTHING;
      await this.#attempt(() => this.#make(known.recipe));
    } else if (endless || steps[0]?.tool !== "regrow" || !steps[0].over) {
      await this.#attempt(() => this.#makeWhole());
    }
  }

  async take(step: Step): Promise<void> {
    this.#note(step);
    await this.#attempt(() => this.#makePart());
    this.isUnchanged &&= step.tool === "regrow";
  }

  free(): void {
    this.made?.result.free();
    this.made?.prepared.free();
  }

  #note(step: Step): void {
    this.taken.push(JSON.stringify(step));
    this.#marking = markingAfter(this.#marking, step);
    this.#todo = todoAfter(this.#todo, step);
  }

  async #attempt(make: () => Promise<Made>): Promise<void> {
    try {
      const [made, before] = [await make(), this.made?.result.cells];
      this.isUnchanged = before?.every((value, at) => value === made.result.cells[at]) ?? false;
      if (made !== this.made) this.free();
      [this.made, this.failure, this.#todo] = [made, undefined, NOTHING];
    } catch (error) {
      if (!(error instanceof WavetileError)) throw error;
      this.failure = error;
    }
  }

  async #make(recipe: Recipe): Promise<Made> {
    const prepared =
      Object.keys(recipe.files).length > 0
        ? await prepare(recipe.job, { ...this.project.files, ...recipe.files })
        : adapted(this.plain, recipe.job);
    try {
      if (this.project.endless) this.#tryMarkedPieces(prepared);
      return { recipe, prepared, result: prepared.generate({ onProgress: this.onProgress }) };
    } catch (error) {
      prepared.free();
      throw error;
    }
  }

  #tryMarkedPieces(world: Prepared): void {
    const places = Object.keys(this.#marking.keep).map(placeOf);
    const pieces = places.map(({ x, y }) =>
      keyOf({ x: Math.floor(x / world.width), y: Math.floor(y / world.height) }),
    );
    for (const { x, y } of [...new Set(pieces)].slice(-MAX_TRIED_PIECES).map(placeOf)) {
      world.chunk(x, y).free();
    }
  }

  #makeWhole(): Promise<Made> {
    return this.#make(this.#reseeded(wholeRecipe(this.project, this.#marking, this.plain)));
  }

  async #makePart(): Promise<Made> {
    const [{ project, plain }, { keep, sketch, regrown, over }] = [this, this.#todo];
    const source = over ?? this.made?.result;
    if (!source) return this.#makeWhole();
    const marked = areaOf(Object.keys({ ...keep, ...sketch }).map(placeOf));
    const wraps = String(project.job.periodic ?? "");
    if (this.made && within(union(marked, regrown), plain).length === 0) return this.made;

    const picture = holding(project, plain, source);
    const held = { project, plain, picture, marking: this.#marking, unmet: keep };
    const least = ROOM[plain.kind];
    for (let room = least; room < 2 * Math.max(plain.width, plain.height, least); room *= 2) {
      const wanted = union(widened(marked, room), widened(regrown, room - least));
      const part = within(wanted, plain, wraps === "true" ? "xy" : wraps);
      if (part.length === 0 || countOf(part) === plain.width * plain.height) break;
      try {
        return await this.#make(this.#reseeded(regrowing(held, part)));
      } catch (error) {
        if (!needsRoom(error)) throw error;
      }
    }
    return this.#makeWhole();
  }

  #reseeded({ job, files }: Recipe): Recipe {
    const seed = BigInt.asUintN(64, this.plain.seed + BigInt(this.#todo.turn));
    return { job: this.#todo.turn === 0 ? job : { ...job, seed: String(seed) }, files };
  }
}

let last: Growth | undefined;

function leadsTo({ project: earlier, taken }: Growth, project: Project): boolean {
  const start = ({ job, keep, sketch, endless, steps }: Project) =>
    JSON.stringify([job, keep, sketch, endless && steps]);
  return (
    start(earlier) === start(project) &&
    taken.every((step, index) => step === JSON.stringify(project.steps[index])) &&
    areEqual(earlier.files, project.files)
  );
}

/** What it returns stays valid until the next call. */
export async function grow({ project, known }: Order, onProgress?: OnProgress): Promise<Grown> {
  const plain = await plainOf(project);
  const isAhead = last && (project.endless || last.taken.length >= (known?.steps ?? 0));
  const isResumed = last !== undefined && isAhead && leadsTo(last, project);
  if (!isResumed) last?.free();
  const growth = last && isResumed ? last : new Growth(project, plain);
  [last, growth.plain, growth.onProgress] = [growth, plain, onProgress];
  if (!isResumed) await growth.start(known);
  for (const step of project.endless ? [] : project.steps.slice(growth.taken.length)) {
    await growth.take(step);
  }
  const { made, failure, isUnchanged } = growth;
  if (failure || !made) throw failure ?? new Error("There is nothing to grow.");
  return { ...made, plain, isUnchanged };
}
