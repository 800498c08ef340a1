import { join } from "node:path";
import { homeOf } from "../../process/sandbox/places.ts";
import type { Adapter } from "../agent.ts";
import { residentAgent } from "../resident.ts";
import { promptOptions } from "./options.ts";

const FOLDERS = { DATA: ".local/share", STATE: ".local/state", CACHE: ".cache", CONFIG: ".config" };

export const opencode: Adapter = {
  program: "opencode",
  install: "npm install -g opencode-ai",
  statePaths: (env) => [
    ...Object.entries(FOLDERS).map(([kind, usual]) =>
      join(env[`XDG_${kind}_HOME`] || join(homeOf(env), usual), "opencode"),
    ),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ],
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
