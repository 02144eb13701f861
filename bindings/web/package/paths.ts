/** Removes `.` and `folder/..`, as the library does before it looks a file up. */
export function tidy(path: string): string {
  const kept: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (part !== "." && part !== "") kept.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + kept.join("/");
}
