import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import codex from "../../test/agents/programs/codex.ts";
import { commitFiles } from "../support/place.ts";
import { run } from "../support/process.ts";
import { flag, type Peer } from "./peer.ts";

const CONFIG = {
  configVersion: "2.1",
  agent: "codex",
  // Its default passes `--full-auto`, which Codex no longer has.
  agentOptions: { fullAuto: false, sandbox: "danger-full-access" },
  autoCommit: true,
  // The default is a second.
  iterationDelay: 0,
  notifications: { enabled: false },
};

export const ralphTui: Peer = {
  name: "ralph-tui",
  agent: codex,
  program: { name: "ralph-tui", npm: ["ralph-tui@0.11.0", "bun@1.5.0"] },
  async run(place, { objective, check, tasks = [objective], parallel, turns, signal }) {
    const userStories = tasks.map((title, at) => ({
      id: `US-${at + 1}`,
      title,
      acceptanceCriteria: [`\`${check}\` passes`],
      passes: false,
    }));
    commitFiles(place, {
      "prd.json": JSON.stringify({ name: "Bench", userStories }, null, 2),
      ".ralph-tui/config.toml": stringify(CONFIG),
      ".ralph-tui/.gitignore": "*\n",
    });
    const settings = [
      ["--prd", "prd.json", "--headless", "--no-setup"],
      parallel ? [...flag("--parallel", parallel), "--direct-merge"] : ["--serial"],
      flag("--iterations", turns),
    ];
    await run(place, ["ralph-tui", "run", ...settings.flat()], signal);
    return !/"passes": false/.test(readFileSync(join(place.dir, "prd.json"), "utf8"));
  },
};
