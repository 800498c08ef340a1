import { dump } from "js-yaml";
import codex from "../../test/agents/programs/codex.ts";
import { commitFiles } from "../support/place.ts";
import { run } from "../support/process.ts";
import { flag, type Peer } from "./peer.ts";

export const ralphy: Peer = {
  name: "ralphy-cli",
  // It passes `--full-auto`, which the newer Codex of the other peers no longer has.
  agent: { ...codex, name: "codex-for-ralphy", npm: ["@openai/codex@0.140.0"] },
  program: { name: "ralphy", npm: ["ralphy-cli@4.7.2"] },
  async run(place, { objective, check, tasks = [objective], parallel, turns, signal }) {
    commitFiles(place, {
      // Only tasks of one group run at once.
      "tasks.yaml": dump({ tasks: tasks.map((title) => ({ title, completed: false, parallel_group: 1 })) }),
      ".ralphy/config.yaml": `commands:\n  test: ${JSON.stringify(check)}\n`,
    });
    const settings = [
      ["--codex", "--yaml", "tasks.yaml", "--no-browser", "--no-lint"],
      parallel ? ["--parallel", ...flag("--max-parallel", parallel)] : [],
      flag("--max-iterations", turns),
    ];
    const { output } = await run(place, ["ralphy", ...settings.flat()], signal);
    return output.includes(`Completed: ${tasks.length}\n`);
  },
};
