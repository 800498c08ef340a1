import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { homeOf } from "../goal/env.ts";
import { cacheHome } from "../process/sandbox/places.ts";
import type { Env } from "../process/types.ts";
import { programAgent } from "./acp/agent.ts";
import type { Note, RecordEntry, Records } from "./acp/program.ts";
import type { Adapter } from "./agent.ts";
import { classifyHttp, classifyText } from "./failures.ts";
import { followFile } from "./growing-file.ts";
import { parseObject } from "./json-lines.ts";
import { isBriefRetry } from "./retries.ts";

const INSTALL = "npm install -g @moonshot-ai/kimi-code";

/** Its own goal loop and timers would compete with Goalpost's, and nobody would answer its dialog. */
const COMPETING_TOOLS = ["CreateGoal", "GetGoal", "UpdateGoal", "SetGoalBudget", "CronCreate", "AskUserQuestion"];
const WRITING_TOOLS = ["Bash", "Write", "Edit", "Agent", "AgentSwarm"];

const RETRY = /^\n\nModel request failed; retrying \(attempt (\d+)\) · (?:in (\d+)s|immediately) · (.*)\n\n$/;

type Line =
  | {
      type: "usage.record";
      model: string;
      usageScope: string;
      usage: Record<"inputOther" | "inputCacheRead" | "inputCacheCreation" | "output", number>;
    }
  | { type: "turn.ended" };

export const kimi: Adapter = {
  program: "kimi",
  install: INSTALL,
  statePaths: (env) => [home(env), env.KIMI_CODE_CACHE_DIR || join(cacheHome(env), "kimi-code")],
  settings: (env) => ({
    folder: home(env),
    always: ["mcp.json", "agents", "plugins"],
    // An empty config.toml would pass for an edited one, and an empty skills folder is named to the model.
    ifPresent: ["config.toml", "tui.toml", "skills", "hooks"],
  }),
  create: ({ name, model, args }) =>
    programAgent({
      name,
      install: INSTALL,
      login: "Run `kimi login`.",
      model,
      command: (readOnly, env) => ({
        run: ["kimi", ...args, "acp"],
        env: {
          KIMI_CODE_TOOLS_DISABLED: [
            ...disabledByUser(env),
            ...COMPETING_TOOLS,
            ...(readOnly ? WRITING_TOOLS : []),
          ].join(),
        },
      }),
      wakesByItself: true,
      noteIn,
      openRecords,
    }),
};

function home(env: Env): string {
  return env.KIMI_CODE_HOME || join(homeOf(env), ".kimi-code");
}

/** The variable replaces the list in the user's config, which must still hold. */
function disabledByUser(env: Env): string[] {
  if (env.KIMI_CODE_TOOLS_DISABLED) return [env.KIMI_CODE_TOOLS_DISABLED];
  const config = join(home(env), "config.toml");
  if (!existsSync(config)) return [];
  return (parse(readFileSync(config, "utf8")) as { tools?: { disabled?: string[] } }).tools?.disabled ?? [];
}

function noteIn(text: string): Note | undefined {
  const [, attempt, seconds = "0", message] = RETRY.exec(text) ?? [];
  if (message === undefined) return undefined;
  const status = Number(/^\w+ · (\d{3}) /.exec(message)?.[1]);
  const failure = status
    ? classifyHttp({ status, message, headers: { "retry-after": seconds } })
    : classifyText(message);
  const brief = isBriefRetry(failure, Number(attempt) - 1, Number(seconds) * 1000);
  return brief ? { kind: "warning" } : { kind: "failure", failure };
}

/** The main agent and each subagent have a log of their own, with a line for each request. */
function openRecords(session: string, env: Env): Records {
  const [found] = globSync(`sessions/*/${session}/agents`, { cwd: home(env) });
  if (!found) throw new Error(`Kimi Code's logs, which hold its token counts, are not in ${home(env)}.`);
  const agents = join(home(env), found);
  const logs = new Map<string, () => void>();
  const entries: RecordEntry[] = [];
  let promptsEnded = 0;

  function readLine(agent: string, line: Line | null) {
    if (agent === "main" && line?.type === "turn.ended") promptsEnded += 1;
    if (line?.type !== "usage.record") return;
    const { inputOther: input, inputCacheRead: cached, inputCacheCreation: cacheWrite, output } = line.usage;
    entries.push({
      type: "usage",
      tokens: { input, cached, cacheWrite, output },
      model: line.model === "__kimi_env_model__" ? (env.KIMI_MODEL_NAME ?? null) : line.model,
      subagent: agent !== "main",
      subscription: line.model.startsWith("kimi-code/"),
      aggregate: line.usageScope !== "turn",
    });
  }

  function followNew(from: "start" | "end") {
    for (const agent of readdirSync(agents).filter((name) => !logs.has(name))) {
      const onLine = (line: string) => readLine(agent, parseObject(line) as Line | null);
      logs.set(agent, followFile(join(agents, agent, "wire.jsonl"), from, onLine));
    }
  }

  followNew("end");
  return {
    read() {
      followNew("start");
      for (const readOn of logs.values()) readOn();
      return entries.splice(0);
    },
    promptsEnded: () => promptsEnded,
  };
}
