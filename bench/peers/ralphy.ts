import { readFileSync } from "node:fs";
import { join } from "node:path";
import codex from "../../test/agents/programs/codex.ts";
import { commitFiles } from "../support/place.ts";
import { run } from "../support/process.ts";
import { checklist, flag, type Peer } from "./peer.ts";

export const ralphy: Peer = {
  name: "ralphy-cli",
  // It passes `--full-auto`, which the newer Codex of the other peers no longer has.
  agent: { ...codex, name: "codex-for-ralphy", npm: ["@openai/codex@0.140.0"] },
  program: { name: "ralphy", npm: ["ralphy-cli@4.7.2"] },
  async run(place, { objective, check, tasks = [objective], parallel, turns, signal }) {
    commitFiles(place, {
      "PRD.md": checklist(tasks),
      ".ralphy/config.yaml": `commands:\n  test: ${JSON.stringify(check)}\n`,
    });
    const settings = [
      ["--codex", "--no-browser", "--no-lint"],
      parallel ? ["--parallel", ...flag("--max-parallel", parallel)] : [],
      flag("--max-iterations", turns),
      // It leaves commits to the agent, whose sandbox must allow them.
      ["--", "--add-dir", join(place.dir, ".git")],
    ];
    await run(place, ["ralphy", ...settings.flat()], signal);
    return !readFileSync(join(place.dir, "PRD.md"), "utf8").includes("- [ ]");
  },
};
