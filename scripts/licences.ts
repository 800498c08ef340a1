import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every package that one of these source files belongs to. */
export function licencesOf(sources: string[]): string {
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].sort().map(licenceOf).join("\n\n");
}

function licenceOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map(read);
  const text = texts.join("\n\n") || `The package holds no licence file. Its author is ${author?.name ?? author}.`;
  return `===== ${name} ${version} (${license}) =====\n\n${text}\n`;
}
