import picomatch from "picomatch";

/** A name covers what is under it, a literal name matches itself, and `!` takes paths out whatever its place. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const included = anyOf(globs.filter((glob) => !glob.startsWith("!")));
  const excluded = anyOf(negatedGlobs(globs));
  return (path) => included(path) && !excluded(path);
}

/** The globs that start with `!`, without it. */
export function negatedGlobs(globs: string[]): string[] {
  return globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
}

function anyOf(globs: string[]): (path: string) => boolean {
  const names = globs.filter(Boolean).map((glob) => glob.replace(/^(\.\/)+/, "").replace(/\/+$/, ""));
  if (names.length === 0) return () => false;
  if (names.includes("") || names.includes(".")) return () => true;
  const matches = picomatch(
    names.flatMap((name) => [name, `${name}/**/*`]),
    { dot: true, nonegate: true },
  );
  return (path) => names.some((name) => path === name || path.startsWith(`${name}/`)) || matches(path);
}
