import type { Settings } from "../settings.ts";
import type { Budget, CommandAgentSpec, Price } from "../spec.ts";
import { readChecks, readCommand, readTimeoutMs } from "./checks.ts";
import { Field, present, type Where } from "./field.ts";
import { fold } from "./nearest.ts";
import { checkedUrl, readNotifyTargets } from "./notify.ts";
import { readPauseConditions } from "./pause-on.ts";
import { parseCost, parseCount, parseDurationMs, parsePrice, parseTokens } from "./quantities.ts";
import { show } from "./text.ts";

export type { SettingsInput } from "./settings-input.ts";

// biome-ignore format: one row a topic
export const SETTING_KEYS = [
  "checks", "protect", "yardstick", "allow", "pause_on", "budget",
  "agent", "agent_cmd", "model", "base_url", "agent_args", "agents", "prices",
  "review", "reviewer_cmd", "reviewer_model",
  "context", "tasks", "completion_promise", "commit", "sandbox", "writable", "notify", "notify_cmd", "setup",
  "turn_timeout", "idle_timeout", "every", "step", "worktree", "parallel", "wait",
] as const;
const LIMITS = ["turns", "tokens", "time", "cost"] as const;

/** Reads the settings of one source: the flags, a goal file, the user's config or the library's caller. */
export function parseSettings(raw: unknown, where: Where): Settings {
  const keys = new Field(raw ?? {}, where).keys(SETTING_KEYS, adviseOnLimit);
  return present<Settings>({
    checks: keys.checks && readChecks(keys.checks.items()),
    protect: texts(keys.protect, "a glob"),
    yardstick: texts(keys.yardstick, "a glob"),
    allowTestChanges: keys.allow && keys.allow.items().map((item) => item.oneOf(["test-changes"])).length > 0,
    pauseOn: keys.pause_on?.items().flatMap(readPauseConditions),
    budget: keys.budget && readBudget(keys.budget),
    agent: readAgent(keys.agent, keys.agent_cmd),
    model: keys.model?.text("a model's name"),
    baseUrl: keys.base_url && readUrl(keys.base_url),
    agentArgs: keys.agent_args?.items().map((item) => item.verbatim("an argument")),
    review: readReview(keys.review, keys.reviewer_cmd),
    reviewerModel: keys.reviewer_model?.text("a model's name"),
    context: keys.context?.oneOf(["auto", "marathon", "relay"]),
    tasks: keys.tasks?.text("the path of a task list"),
    completionPromise: keys.completion_promise && readPromise(keys.completion_promise),
    commit: keys.commit?.boolean(),
    sandbox: keys.sandbox?.boolean(),
    writable: texts(keys.writable, "a path"),
    notify: readNotifyTargets(keys.notify, keys.notify_cmd),
    setup: keys.setup && readCommand(keys.setup),
    turnTimeoutMs: keys.turn_timeout && readTimeoutMs(keys.turn_timeout),
    idleTimeoutMs: keys.idle_timeout && readTimeoutMs(keys.idle_timeout),
    everyMs: keys.every && readTimeoutMs(keys.every),
    step: keys.step?.boolean(),
    worktree: keys.worktree?.boolean(),
    parallel: keys.parallel?.parsed(parseCount),
    waitForQuota: keys.wait?.boolean(),
    prices: keys.prices && Object.fromEntries(keys.prices.entries().map(([model, price]) => [model, readPrice(price)])),
    agents: keys.agents && Object.fromEntries(keys.agents.entries().map(readCommandAgent)),
  });
}

/** The limit that a key such as `max_turns` means. People write these from the habit of the flags. */
function limitMeant(key: string): string | undefined {
  const word = fold(key).replace(/^max/, "").replace("iterations", "turns");
  return LIMITS.find((limit) => limit === word);
}

function adviseOnLimit(key: string): string | null {
  const limit = limitMeant(key);
  return limit ? `Did you mean "${limit}" under "budget"?` : null;
}

function texts(field: Field | undefined, expected: string): string[] | undefined {
  return field?.items().map((item) => item.text(expected));
}

function readBudget(field: Field): Partial<Budget> {
  if (!field.isMap) field.fail(`expected limits such as { turns: 20, tokens: 200k }, but got ${show(field.value)}.`);
  const keys = field.keys(LIMITS, adviseOnLimit);
  return present({
    turns: keys.turns?.parsed(parseCount),
    tokens: keys.tokens?.parsed(parseTokens),
    timeMs: keys.time?.parsed(parseDurationMs),
    cost: keys.cost?.parsed(parseCost),
  });
}

function readAgent(names: Field | undefined, command: Field | undefined): Settings["agent"] {
  if (names && command) command.fail("an agent's name and an agent's command are both given. Keep one.");
  if (!names) return command && { command: readCommand(command) };
  const listed = names.items().flatMap((item) => item.text("an agent's name").split(","));
  const agents = new Set(listed.map(agentChoice).filter(Boolean));
  return agents.size > 0 ? [...agents] : names.fail("expected an agent's name, such as codex, but there is none.");
}

/** NAME or NAME:MODEL. Only the name may be in any letter case: providers match a model's exactly. */
function agentChoice(text: string): string {
  return text.trim().replace(/^[^:]*/, (name) => name.toLowerCase());
}

function readReview(review: Field | undefined, command: Field | undefined): Settings["review"] {
  if (!command) return review && (review.truth ?? agentChoice(review.text("true, false or an agent's name")));
  if (review && !review.truth) {
    command.fail("a reviewer's command is given, but the review is also off or given to an agent. Keep one.");
  }
  return { command: readCommand(command) };
}

function readUrl(field: Field): string {
  const url = field.text("a URL");
  checkedUrl(url, field);
  return url;
}

/** The word alone, also when it is given inside its tag. */
function readPromise(field: Field): string {
  const word = field.text("a word").replace(/^<promise>(.*)<\/promise>$/i, "$1");
  if (word.trim() && !/[\r\n]/.test(word)) return word.trim();
  return field.fail(`expected a word or phrase on one line, such as DONE, but got ${show(field.value)}.`);
}

function readPrice(field: Field): Price {
  const { input, output, cached, cache_write } = field.keys(["input", "output", "cached", "cache_write"]);
  if (!input || !output) field.fail("a price needs both input and output, in US dollars per million tokens.");
  return present({
    input: input.parsed(parsePrice),
    output: output.parsed(parsePrice),
    cached: cached?.parsed(parsePrice),
    cacheWrite: cache_write?.parsed(parsePrice),
  });
}

function readCommandAgent([key, field]: [string, Field]): [string, CommandAgentSpec] {
  const name = key.toLowerCase();
  if (!/^[^\s,]+$/.test(name)) field.fail(`${show(key)} cannot name an agent. Use no spaces or commas.`);
  const keys = field.keys(["command", "protocol", "pty", "writable"]);
  const agent: CommandAgentSpec = {
    kind: "command",
    name,
    command: readCommand(keys.command ?? field.fail('this agent has no "command". Add one.')),
    model: null,
    args: [],
    protocol: keys.protocol?.oneOf(["text", "acp"]) ?? "text",
    pty: keys.pty?.boolean() ?? false,
    writable: texts(keys.writable, "a path") ?? [],
  };
  return [name, agent];
}
