/** A JSON object or TOML table. */
export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

export function tableAt(root: unknown, ...keys: string[]): Table {
  const value = valueAt(root, ...keys);
  return isTable(value) ? value : {};
}

/** Null when the text is not a table: an agent may leave a manifest half written. */
export function parseTable(text: string, parse: (text: string) => unknown = JSON.parse): Table | null {
  try {
    const value = parse(text);
    return isTable(value) ? value : null;
  } catch {
    return null;
  }
}

/** A package.json script, unless it is missing or only a placeholder, such as the one that `npm init` writes. */
export function realScript(manifest: unknown, name: string): string | null {
  const script = valueAt(manifest, "scripts", name);
  if (typeof script !== "string") return null;
  const parts = script.replace(/"[^"$`]*"|'[^']*'/g, "").split(/&&|\|\||;/);
  return parts.every((part) => /^(echo\b[^|>$`]*|exit( \d+)?|true|false|:|)$/.test(part.trim())) ? null : script;
}
