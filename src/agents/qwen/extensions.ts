import { setTimeout as delay } from "node:timers/promises";
import type { Ask, Extensions } from "../gemini/dialect.ts";

const POLL_MS = 200;

/**
 * Qwen Code runs subagents in the background, and wakes the model when one of them or a shell job ends. A turn here
 * lasts until its subagents are done. Only a turn that used one lets the model be woken.
 */
export function qwenExtensions(): Extensions {
  let delegated = false;
  let woken = false;

  async function isBusy(ask: Ask, sessionId: string): Promise<boolean> {
    const { tasks } = (await ask("qwen/status/session/tasks", { sessionId })) as {
      tasks: { kind: string; status: string }[];
    };
    return woken || tasks.some(({ kind, status }) => kind === "agent" && status === "running");
  }

  return {
    async fork(ask, sessionId) {
      return ((await ask("qwen/control/session/branch", { sessionId })) as { newSessionId: string }).newSessionId;
    },
    async follow(ask, sessionId, prompt) {
      const reply = await prompt;
      // The model is woken a moment after the last subagent ends, so one quiet look is not enough.
      for (let wasBusy = false; ; await delay(POLL_MS)) {
        const busy = await isBusy(ask, sessionId);
        if (!busy && !wasBusy && !woken) break;
        wasBusy = busy;
      }
      delegated = false;
      return reply;
    },
    hear(method) {
      if (method === "_qwencode/end_turn") woken = false;
      if (method !== "_qwencode/start_turn") return undefined;
      woken = delegated;
      return { accepted: delegated };
    },
    translate(update) {
      const { toolName, parentToolCallId, source, backgroundTask } = update._meta ?? {};
      if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
        delegated ||= toolName === "agent" || toolName === "send_message";
        return typeof toolName === "string" ? { ...update, name: toolName } : update;
      }
      if (update.sessionUpdate !== "agent_message_chunk") return update;
      // A subagent's words, or a notice, must not pass for the agent's final message.
      if (parentToolCallId || (backgroundTask && source !== "background_notification_response")) return null;
      return backgroundTask ? { ...update, messageId: (backgroundTask as { turnId: string }).turnId } : update;
    },
  };
}
