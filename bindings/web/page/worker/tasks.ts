// What the page asks of a worker. Each task gets a whole project, so a new worker can take over.

import { type JobFile, loadJob, saveJob } from "../../package/index.js";
import type { Point } from "../state/area.js";
import { JOB_FILE } from "../state/names.js";
import { forPage, newProject, type Project } from "../state/project.js";
import { encode, packJob } from "./downloads.js";
import { grow, type Order } from "./growing.js";
import { asSample } from "./holding.js";
import { choicesAmong } from "./opening/choices.js";
import { open, supply } from "./opening/projects.js";
import { bitmapOf, preview, resultPicture } from "./pictures.js";
import { givesResult, marksAtFault } from "./remedies.js";
import { solve } from "./solution.js";
import { using } from "./using.js";

export const tasks = {
  ...{ choicesAmong, open, supply, preview },
  ...{ solve, givesResult, marksAtFault },
  ...{ encode, packJob },

  async chunk({ project, x, y }: { project: Project } & Point): Promise<ImageBitmap> {
    const { prepared } = await grow({ project });
    return using(prepared.chunk(x, y), (result) => resultPicture(prepared, result));
  },

  async playback(order: Order): Promise<ImageBitmap[]> {
    return Promise.all((await grow(order)).prepared.playback().map(bitmapOf));
  },

  /** A new project that has this one's result as its sample. */
  async adopt(order: Order): Promise<Project> {
    const [{ project }, { result }] = [order, await grow(order)];
    const name = `${project.name}-${project.job.regrow === "edges" ? "seamless" : "healed"}`;
    const { job, files } = asSample(project, result, `${name.replace(/[\\/=]/g, "-")}-`);
    return newProject(name, files, { ...project.parked, ...job });
  },

  spellJob(job: JobFile): Promise<string> {
    return saveJob(job, JOB_FILE);
  },

  async parseJob(text: string): Promise<JobFile> {
    return forPage(await loadJob(JOB_FILE, { [JOB_FILE]: text }));
  },
};
