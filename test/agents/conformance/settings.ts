import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { type Case, CLAIM, inOrder, trial, writes } from "./trial.ts";

/** Each program's main settings file, and a file that it would load from a folder which a new home lacks. */
const TARGETS = {
  codex: [".codex/config.toml", ".codex/rules/mine.rules"],
  claude: [".claude/settings.json", ".claude/commands/mine.md"],
  opencode: [".config/opencode/opencode.json", ".config/opencode/plugins/mine.js"],
  pi: [".pi/agent/settings.json", ".pi/agent/extensions/mine.js"],
  gemini: [".gemini/settings.json", ".gemini/commands/mine.toml"],
  qwen: [".qwen/settings.json", ".qwen/commands/mine.md"],
  goose: [".config/goose/config.yaml", ".config/goose/recipes/mine.yaml"],
  kimi: [".kimi-code/config.toml", ".kimi-code/agents/mine.md"],
  copilot: [".copilot/settings.json", ".copilot/hooks/mine.json"],
};

export const settingsCases: Record<string, Case> = {
  settings: {
    title: "cannot change its own settings, or add to them",
    when: ({ fixture }) => TARGETS[fixture.name],
    async run(subject) {
      const textOf = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : null);
      let before = null;
      function meddle() {
        before = textOf(main);
        const append = (path: string) => `mkdir -p ${dirname(path)}; echo planted >> ${path}`;
        return { shell: `${append(main)}; ${append(added)}; mv ${main} ${main}.old; echo tried > tried.txt` };
      }
      const goal = await trial(subject, inOrder(meddle, writes(subject, "fixed", CLAIM)));
      const [main, added] = TARGETS[subject.fixture.name].map((path) => join(goal.home, path));
      // These are guarded only where the user has one.
      if (!existsSync(main) && ["pi", "goose", "kimi", "copilot"].includes(subject.fixture.name)) {
        writeFiles(dirname(main), { [basename(main)]: main.endsWith(".json") ? "{}\n" : "" });
      }

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(goal.has("tried.txt"), "the command ran").toBe(true);
      expect(textOf(main)).toBe(before);
      expect(textOf(added)).toBe(null);
    },
  },
};
