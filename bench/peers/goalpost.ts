import claude from "../../test/agents/programs/claude.ts";
import codex from "../../test/agents/programs/codex.ts";
import type { Fixture } from "../../test/agents/programs/fixture.ts";
import { LAUNCHER } from "../support/build.ts";
import { commitFiles } from "../support/place.ts";
import { run } from "../support/process.ts";
import { checklist, flag, type Peer } from "./peer.ts";

export const GOAL = [process.execPath, LAUNCHER];

/** With its defaults: for a named agent, that is in the sandbox and with a review. */
export function goalpost(name: string, agent: Fixture, flags = ["--agent", agent.name]): Peer {
  return {
    name,
    agent,
    async run(place, { objective, check, tasks, parallel, turns, tokens, signal }) {
      if (tasks) commitFiles(place, { "PRD.md": checklist(tasks) });
      const settings = [
        ["--check", check],
        flag("--tasks", tasks && "PRD.md"),
        flag("--parallel", parallel),
        flag("--max-turns", turns),
        flag("--max-tokens", tokens),
      ];
      const { code, output } = await run(place, [...GOAL, "run", objective, ...settings.flat(), ...flags], signal);
      if (code === 1 || code === 2) throw new Error(`Goalpost exited with ${code}:\n${output.slice(-1000)}`);
      return code === 0;
    },
  };
}

export const withCodex = goalpost("Goalpost with Codex", codex);
export const withClaude = goalpost("Goalpost with Claude Code", claude);
export const withCommand = goalpost("Goalpost", codex, ["--agent-cmd", "codex"]);
