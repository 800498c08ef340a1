import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import { lineReader } from "../../process/output.ts";
import type { Adapter, TurnOutcome, TurnRequest } from "../agent.ts";
import { lastWords } from "../command-exit.ts";
import { withLoginFix } from "../failures.ts";
import { outcomeOfEnding } from "../json-lines.ts";
import { supportFile } from "../support-file.ts";
import { isReadOnly, runWithTools } from "../turn-tools.ts";
import { readRun } from "./output.ts";
import { borrowMapCache, filesNamedIn, repositoryOf } from "./workspace.ts";

const INSTALL = "python -m pip install aider-install && aider-install";
const LOGIN = "Set the provider's API key: https://aider.chat/docs/config/api-keys.html";

const UNATTENDED = [
  ["--yes-always", "--no-pretty", "--no-fancy-input", "--no-check-update", "--no-show-release-notes"],
  ["--no-show-model-warnings", "--no-detect-urls", "--no-suggest-shell-commands", "--no-analytics"],
  ["--no-auto-commits", "--no-dirty-commits", "--no-gitignore", "--subtree-only"],
  ["--input-history-file", "/dev/null", "--chat-history-file", "/dev/null", "--no-restore-chat-history"],
  // Only so does it print the provider's own counts. A summary of the history would be a request that it never shows.
  ["--no-stream", "--verbose", "--max-chat-history-tokens", "100000000"],
].flat();

export const aider: Adapter = {
  program: "aider",
  install: INSTALL,
  statePaths: (env) => [join(homeOf(env), ".aider")],
  create: (spec) => ({
    name: spec.name,
    can: { resume: false, fork: false, usage: "live", tools: false, showsTools: false, steer: false },
    async run(turn) {
      const outcome = await runWithTools({ ...turn, tools: [] }, () => runTidily(spec, turn));
      return outcome.kind === "failed" ? { ...outcome, failure: withLoginFix(outcome.failure, LOGIN) } : outcome;
    },
  }),
};

interface Files {
  repository: string | null;
  prompt: string;
  history: string;
  index: string;
}

async function runTidily(spec: NamedAgentSpec, turn: TurnRequest): Promise<TurnOutcome> {
  const name = `aider-${randomUUID()}`;
  // A message that starts with / or ! is a command.
  const prompt = supportFile(turn, `${name}.md`, `\n${turn.prompt}`);
  const [history, index] = [join(turn.stateDir, `${name}.log`), join(turn.stateDir, `${name}.index`)];
  const repository = repositoryOf(turn.cwd);
  const returnCache = repository ? borrowMapCache(repository) : undefined;
  try {
    return await runAider(spec, turn, { repository, prompt, history, index });
  } finally {
    returnCache?.();
    for (const path of [prompt, history, index]) rmSync(path, { force: true });
  }
}

async function runAider(spec: NamedAgentSpec, turn: TurnRequest, files: Files): Promise<TurnOutcome> {
  const givenUp = new AbortController();
  const run = readRun(files.history, turn.emit, () => givenUp.abort());
  const lines = lineReader(run.read);
  const stderr = lastWords();
  const exit = await turn.scope.start({
    run: [
      "aider",
      ...spec.args,
      ...UNATTENDED,
      `--message-file=${files.prompt}`,
      `--llm-history-file=${files.history}`,
      ...(spec.model ? ["--model", spec.model] : []),
      // Outside a repository it would make one.
      ...(files.repository ? [] : ["--no-git"]),
      ...(isReadOnly(turn) ? ["--chat-mode", "ask", "--dry-run"] : []),
      ...filesNamedIn(turn.prompt, turn.cwd).map((file) => `--file=${file}`),
    ],
    cwd: turn.cwd,
    env: {
      ...turn.env,
      // It stages the files that it makes, and writes a name into a repository's config that has none.
      GIT_INDEX_FILE: files.index,
      GIT_CONFIG_PARAMETERS: "'user.name=aider' 'user.email=aider@localhost'",
      // With every question answered yes, it would open each link in an error.
      BROWSER: "true",
      COLUMNS: "10000",
      PYTHONUNBUFFERED: "1",
    },
    signal: AbortSignal.any([turn.signal, givenUp.signal]),
    onStdout: lines.push,
    onStderr: stderr.push,
  }).exited;
  lines.end();
  const outcome = run.end(exit.code === 0);
  if (turn.signal.aborted) return { kind: "stopped" };
  return outcome ?? outcomeOfEnding(turn, { program: "aider", exit, stderr: stderr.text() || run.lastLine() }, INSTALL);
}
