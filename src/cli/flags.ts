import { type Command, Option } from "commander";
import type { KeyPath } from "../goal/input/field.ts";
import type { GoalSettings, Wording } from "../library/options.ts";

interface Flag {
  flags: string;
  help: string;
  /** Where it goes in the settings; by default under its own name. */
  key?: string;
  repeatable?: boolean;
  /** Another spelling, which `--help` leaves out. */
  hidden?: boolean;
}

// biome-ignore format: one line a flag
export const LIMIT_FLAGS: Flag[] = [
  { flags: "--max-turns <n>", key: "budget.turns", help: "limit on turns (also --max-iterations; default 25, or 3 per open task)" },
  { flags: "--max-iterations <n>", key: "budget.turns", help: "", hidden: true },
  { flags: "--max-tokens <n>", key: "budget.tokens", help: "limit on uncached input plus output, such as 200k" },
  { flags: "--max-time <time>", key: "budget.time", help: "limit on working time, such as 90m (default 8h)" },
  { flags: "--max-cost <dollars>", key: "budget.cost", help: "limit on cost, in US dollars" },
];

// biome-ignore format: one line a flag
export const PACE_FLAGS: Flag[] = [
  { flags: "--step", help: "do one turn, show it, and pause" },
  { flags: "--no-step", help: "do not pause after each turn" },
  { flags: "--wait", help: "", hidden: true },
  { flags: "--no-wait", help: "exit when the provider's quota is spent, rather than sleep" },
];

// biome-ignore format: one line a flag
export const GOAL_FLAGS: Record<string, Flag[]> = {
  "Proof:": [
    { flags: "--check <command>", key: "checks", repeatable: true, help: "a command that must exit 0 (default: the project's test command)" },
    { flags: "--protect <glob>", repeatable: true, help: "paths that must stay as they are" },
    { flags: "--yardstick <glob>", repeatable: true, help: "more paths that judge the goal; !GLOB takes some out" },
    { flags: "--allow <what>", repeatable: true, help: "test-changes: the agent may rewrite existing tests" },
    { flags: "--pause-on <kind>", repeatable: true, help: "delete-file, add-dependency, change:GLOB, or a sentence to ask about" },
    { flags: "--reviewer <agent>", key: "review", help: "who audits a claim (default: the same agent, afresh)" },
    { flags: "--reviewer-cmd <command>", help: "a shell command as the reviewer" },
    { flags: "--reviewer-model <model>", help: "the reviewer's model" },
    { flags: "--review", help: "", hidden: true },
    { flags: "--no-review", help: "let the checks alone decide" },
    { flags: "--completion-promise <word>", help: "the word in the agent's claim (default COMPLETE)" },
  ],
  "Budget:": LIMIT_FLAGS,
  "Agent:": [
    { flags: "--agent <names>", repeatable: true, help: "who works, as NAME or NAME:MODEL; later ones take over" },
    { flags: "--agent-cmd <command>", help: "a shell command as the agent" },
    { flags: "--agent-args <argument>", repeatable: true, help: "", hidden: true },
    { flags: "--model <model>", help: "the first agent's model" },
    { flags: "--base-url <url>", help: "an OpenAI-compatible endpoint, for the built-in agent" },
    { flags: "--context <mode>", help: "auto, marathon or relay (default auto)" },
    { flags: "--sandbox", help: "confine a custom command too" },
    { flags: "--no-sandbox", help: "give the agent all that your account can do" },
    { flags: "--writable <path>", repeatable: true, help: "another path that the sandbox leaves writable" },
  ],
  "Pace:": [
    ...PACE_FLAGS,
    { flags: "--every <time>", help: "sleep this long between turns" },
    { flags: "--turn-timeout <time>", help: "end a turn that runs longer (default 2h)" },
    { flags: "--idle-timeout <time>", help: "end a turn that is silent this long outside a tool call (default 15m)" },
    { flags: "--commit", help: "", hidden: true },
    { flags: "--no-commit", help: "leave the work uncommitted" },
    { flags: "--notify <kind>", repeatable: true, help: "bell, desktop, speak, none, or a webhook's URL" },
    { flags: "--notify-cmd <command>", repeatable: true, help: "a command that gets each notice as JSON" },
  ],
};

// biome-ignore format: one line a flag
export const PLACE_FLAGS: Flag[] = [
  { flags: "--tasks <file>", help: "a task list to work through (also --prd)" },
  { flags: "--prd <file>", key: "tasks", help: "", hidden: true },
  { flags: "--parallel <n>", help: "work on this many tasks at once, in worktrees" },
  { flags: "--worktree", help: "work in a git worktree and branch of its own" },
  { flags: "--setup <command>", help: "installs dependencies in a new worktree" },
];

const ALL_FLAGS = [...Object.values(GOAL_FLAGS).flat(), ...PLACE_FLAGS];

export function addFlags(command: Command, groups: Record<string, Flag[]>): Command {
  for (const [heading, flags] of Object.entries(groups)) {
    for (const { flags: spelling, help, repeatable, hidden = false } of flags) {
      const option = new Option(spelling, help).hideHelp(hidden).helpGroup(heading);
      command.addOption(repeatable ? option.argParser(collect) : option);
    }
  }
  return command;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The settings that the flags give, unparsed, and how to name each in an error. */
export function settingsOf(command: Command): GoalSettings & Wording {
  const settings: Record<string, unknown> = {};
  const spellings = new Map<string, string>();
  for (const { flags, key } of ALL_FLAGS) {
    const option = new Option(flags);
    const name = option.attributeName();
    if (command.getOptionValueSource(name) !== "cli") continue;
    const [outer = name, inner] = key?.split(".") ?? [];
    const value = command.getOptionValue(name);
    settings[outer] = inner ? { ...Object(settings[outer]), [inner]: value } : value;
    spellings.set((key ?? name).toLowerCase(), option.long ?? flags);
  }
  const where = (path: KeyPath) => {
    const key = path.filter((step) => typeof step === "string").join(".");
    return spellings.get(key.replaceAll("_", "").toLowerCase()) ?? key;
  };
  return { ...settings, where };
}

/** What follows `--` is the agent's, and never part of the objective. */
export function withAgentArgs(args: string[]): string[] {
  const end = args.indexOf("--");
  if (end < 0 || !["run", "follow", "plan", "edit"].includes(args[0] ?? "")) return args;
  return [...args.slice(0, end), ...args.slice(end + 1).map((argument) => `--agent-args=${argument}`)];
}
