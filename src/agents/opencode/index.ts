import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Env, homeOf } from "../../goal/env.ts";
import { xdgHome } from "../../process/sandbox/places.ts";
import type { Adapter } from "../agent.ts";
import { residentAgent } from "../resident.ts";
import { promptOptions } from "./options.ts";

/** The names that OpenCode itself would list. */
const IGNORED = "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n";

function configFolders(env: Env): string[] {
  const installed = [join(homeOf(env), ".opencode")].filter((folder) => existsSync(folder));
  return [join(xdgHome(env, "CONFIG"), "opencode"), env.OPENCODE_CONFIG_DIR || [], installed].flat();
}

export const opencode: Adapter = {
  program: "opencode",
  install: "npm install -g opencode-ai",
  statePaths: (env) => (["DATA", "STATE", "CACHE"] as const).map((kind) => join(xdgHome(env, kind), "opencode")),
  // These hold no state. OpenCode does not start unless it finds its .gitignore in each, or can write it.
  settings: (env) =>
    configFolders(env).map((folder) => ({ folder, always: [".", ".gitignore"], blanks: { ".gitignore": IGNORED } })),
  create(spec) {
    const options = promptOptions(spec);
    return residentAgent({
      name: spec.name,
      can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: false },
      install: opencode.install,
      login: "Run `opencode auth login`, or set the provider's API key.",
      start: async (first, tools) => new (await import("./server.ts")).Server(options, first, tools),
    });
  },
};
