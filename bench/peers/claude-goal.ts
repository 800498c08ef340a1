import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import claude from "../../test/agents/programs/claude.ts";
import { run } from "../support/process.ts";
import { asText, flag, type Peer } from "./peer.ts";

export const claudeGoal: Peer = {
  name: "Claude Code `/goal`",
  agent: claude,
  async run(place, job) {
    const flags = [
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      "Bash",
      ...flag("--max-budget-usd", job.dollars),
    ];
    await run(place, ["claude", "-p", ...flags], job.signal, `/goal ${asText(job)}`);
    // It exits 0 whether or not the goal is met. The verdict is in the transcript.
    const transcripts = globSync(join(place.home, ".claude/projects/*/*.jsonl"));
    return transcripts.some((path) => /"type":"goal_status","met":true/.test(readFileSync(path, "utf8")));
  },
};
