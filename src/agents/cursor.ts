import { join } from "node:path";
import { homeOf } from "../goal/env.ts";
import { cacheHome, xdgHome } from "../process/sandbox/places.ts";
import { programAgent } from "./acp/agent.ts";
import type { Adapter } from "./agent.ts";

const INSTALL = "curl https://cursor.com/install -fsS | bash";

export const cursor: Adapter = {
  // Its installer also links it as `agent`, a name that other programs use too.
  program: "cursor-agent",
  install: INSTALL,
  statePaths: (env) => [
    join(homeOf(env), ".cursor"),
    env.CURSOR_CONFIG_DIR || join(xdgHome(env, "CONFIG"), "cursor"),
    join(cacheHome(env), "cursor-compile-cache"),
  ],
  // Its cli-config.json is left out: the program itself keeps state there.
  settings: (env) => ({
    folder: join(homeOf(env), ".cursor"),
    ifPresent: ["hooks.json", "mcp.json", "rules", "skills", "commands", "agents", "plugins", "hooks", "extensions"],
  }),
  create: ({ name, model, args }) =>
    programAgent({
      name,
      install: INSTALL,
      login: "Run `cursor-agent login`, or set CURSOR_API_KEY.",
      command: () => ({ run: ["cursor-agent", ...args, ...(model ? ["--model", model] : []), "acp"] }),
    }),
};
