import { hostOf } from "../goal/spec.ts";
import { inheritedVariable } from "../process/ancestors.ts";
import type { Env } from "../process/types.ts";
import type { Store } from "../store/store.ts";

/** OpenCode sets none of its own, so Goalpost's plugin sets this one. */
export const OPENCODE_CONVERSATION = "GOAL_CONVERSATION";

/** The variable by which each agent tells its shell commands the conversation's id. */
const CONVERSATION_VARIABLES = new Map([
  ["claude", "CLAUDE_CODE_SESSION_ID"],
  ["codex", "CODEX_SESSION_ID"],
  ["opencode", OPENCODE_CONVERSATION],
  ["pi", "PI_SESSION_ID"],
  ["qwen", "QWEN_CODE_SESSION_ID"],
]);

/** The conversation in this agent that the process descends from, if the agent tells. */
export function enclosingConversation(agent: string, env: Env): string | null {
  const variable = CONVERSATION_VARIABLES.get(agent);
  return (variable && inheritedVariable(variable, env)) ?? null;
}

/** Whether this process was started by a conversation that works on an unfinished goal. */
export function isHostsShell(store: Store, env: Env): boolean {
  return store.unfinished().some((row) => {
    const host = hostOf(store.open(row).state.spec);
    // Gemini CLI marks its shell, but not with the conversation.
    if (host?.name === "gemini") return inheritedVariable("GEMINI_CLI_IN_SHELL", env) !== undefined;
    return host?.conversation && host.conversation === enclosingConversation(host.name, env);
  });
}
