export function anyOf(...patterns: RegExp[]): RegExp {
  const flags = new Set(patterns.flatMap((pattern) => [...pattern.flags]));
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), [...flags].join(""));
}

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? "");
}
