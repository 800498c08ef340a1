/* Claude Code's hook protocol. Codex, Gemini CLI and Qwen Code speak it too, and so do Goalpost's two plugins. */

export const COMMAND = "goalpost";

/** What the installed command expands to, for a model that gets it with no word from the hook. */
export const WITHOUT_HOOK =
  "The user has called Goalpost. Follow the instructions that Goalpost adds to this message. If it has added none, its hook did not run: do no work, and tell the user to run `goal install` for this agent again.";

/** Opens every prompt that sends the agent back, since some hosts pass that through the prompt hook. */
export const SENT_BACK = "Goalpost: the goal is not proven yet.";

const TYPED = new RegExp(String.raw`^\s*[/$]${COMMAND}(?:\s|$)`);

export interface HookInput {
  session_id: string;
  hook_event_name?: string;
  cwd?: string;
  transcript_path?: string | null;
  permission_mode?: string;
  /** Set in a subagent. */
  agent_id?: string;
  prompt?: string;
  /** Qwen Code: what the user typed, where `prompt` may be anything that goes to the model. */
  submitted_prompt?: string;
  last_assistant_message?: string | null;
  /** Gemini CLI: all that the model has said since the user's prompt. */
  prompt_response?: string;
  stop_hook_active?: boolean;
}

/** Codex refuses a reply with any other key. */
export interface HookOutput {
  decision?: "block";
  reason?: string;
  /** For the user. */
  systemMessage?: string;
  hookSpecificOutput?: { hookEventName: string | undefined; additionalContext: string };
}

export interface HookCall {
  host: string;
  input: HookInput;
  /** Where the conversation's binding is, or would be. */
  binding: string;
  /** What follows the goal command, if the prompt is one. */
  typed: string | null;
}

/** The command as it is typed in this host. Codex has skills where the others have commands. */
export function commandIn(host: string): string {
  return `${host === "codex" ? "$" : "/"}${COMMAND}`;
}

/** What the user typed after the command. Some hosts show it only as it was expanded. */
export function typedCommand({ prompt, submitted_prompt }: HookInput): string | null {
  const texts = [prompt, submitted_prompt].filter((text) => typeof text === "string");
  const line = texts.map((text) => text.trimStart().replace(WITHOUT_HOOK, "")).find((text) => TYPED.test(text));
  return line?.replace(TYPED, "").trim() ?? null;
}
