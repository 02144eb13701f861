// Where each key of a job applies. The library declares that, in the job schema's `x-applies`.

import type { Applies, JobFile } from "../../package/index.js";

/** The build puts it here, from the schema of the module that the page will run. */
declare const APPLIES: Readonly<Record<string, Applies>>;

const scopes = new Map(Object.entries(APPLIES));

/** An unknown key applies everywhere, so that it reaches the library, which names the mistake. */
export function applies(key: string, where: keyof Applies): boolean {
  return scopes.get(key)?.[where] ?? true;
}

/** The job without the keys that do not apply there. */
export function narrowed(job: JobFile, where: keyof Applies): JobFile {
  return Object.fromEntries(Object.entries(job).filter(([key]) => applies(key, where)));
}
