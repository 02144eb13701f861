// The files through which Tiled and the command exchange maps.

/**
 * Runs `work` with a new temporary folder, and then removes that.
 * @template T
 * @param {(folder: string) => T} work
 * @returns {T}
 */
export function inTemporaryFolder(work) {
  const process = new Process();
  const parent = process.getEnv("TMPDIR") || process.getEnv("TEMP") || "/tmp";
  process.close();
  const name = `wavetile-${Date.now()}-${Math.random().toString(36).slice(2)}`;
  const path = FileInfo.joinPaths(FileInfo.fromNativeSeparators(parent), name);
  if (File.exists(path) || !File.makePath(path)) throw new Error(`cannot make the folder ${path}`);
  try {
    // Tiled writes relative paths, which must not start from a link, as macOS's /tmp is.
    return work(FileInfo.canonicalPath(path));
  } finally {
    File.remove(path);
  }
}

/**
 * The first of `NAME-2.EXT`, `NAME-3.EXT` and so on that does not exist.
 * @param {string} path
 */
export function unusedPathBeside(path) {
  for (let number = 2; ; number++) {
    const name = `${FileInfo.completeBaseName(path)}-${number}.${FileInfo.suffix(path)}`;
    const other = FileInfo.joinPaths(FileInfo.path(path), name);
    if (!File.exists(other)) return other;
  }
}

/** @param {string} path */
export function readText(path) {
  const file = new TextFile(path, TextFile.ReadOnly);
  file.codec = "UTF-8";
  const text = file.readAll();
  file.close();
  return text;
}

/**
 * @param {string} path
 * @param {string} text
 */
export function writeText(path, text) {
  const file = new TextFile(path, TextFile.WriteOnly);
  file.codec = "UTF-8";
  file.write(text);
  file.commit();
}

/**
 * @param {"tmx" | "json"} name
 * @returns {MapFormat}
 */
export function format(name) {
  const found = tiled.mapFormat(name);
  if (!found)
    throw new Error(`wavetile needs Tiled's ${name} plugin; enable it in the preferences`);
  return found;
}
