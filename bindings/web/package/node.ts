// Node's `fetch` cannot read files.

import { readFile } from "node:fs/promises";

import { readWith } from "./loading.js";

readWith((url) => readFile(url));

export * from "./index.js";
