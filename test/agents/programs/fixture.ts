import { readdirSync } from "node:fs";
import { join } from "node:path";

/** How to install one agent program and point it at the scripted model. One file in this folder each. */
export interface Fixture {
  /** The value of `--agent`. */
  name: string;
  /** Pinned npm packages, as `name@version`. */
  npm?: string[];
  /** Pinned PyPI packages, as `name==version`. */
  pip?: string[];
  /** Writes the program's settings into the scratch home. `url` is the server's origin, with no `/v1`. */
  configure(place: { home: string; url: string }): Setup;
  /** Makes the model start a subagent with this prompt. Left out where the program has none. */
  subagent?(prompt: string, request: import("../../support/model/types.ts").ModelRequest): object;
  /** Makes the model wait for its subagent, where starting one does not. */
  awaitSubagent?: object;
}

export interface Setup {
  env: Record<string, string>;
  /** The value of `--model`. */
  model?: string;
  /** The program's own arguments, which follow `--`. */
  args?: string[];
  /** Further keys of the goal file, such as `base_url`. */
  settings?: Record<string, unknown>;
}

export function installDir(name: string): string {
  return join(import.meta.dirname, "../../../.cache/agents", name);
}

export function binDir(fixture: Pick<Fixture, "name" | "pip">): string {
  return join(installDir(fixture.name), fixture.pip ? "bin" : "node_modules/.bin");
}

export async function listFixtures(): Promise<Fixture[]> {
  const files = readdirSync(import.meta.dirname).filter((file) => !["fixture.ts", "install.ts"].includes(file));
  return Promise.all(files.map(async (file) => (await import(/* @vite-ignore */ `./${file}`)).default));
}
