import type { Lane } from "./lane.ts";
import type { ContextMode } from "./spec.ts";

/** Providers keep a prompt cached for five minutes at the least. */
const CACHE_LIFE_MS = 5 * 60_000;
/** Below this size a conversation is cheap to carry, cached or not. */
const SMALL_TOKENS = 16_000;
const LARGE_TOKENS = 120_000;
/**
 * A fresh context pays to read its way back in, and an old one pays for its growth in every request. The sum is least
 * at about one and a half times the opening size, and rises slowly from there; a handover also loses what was learnt.
 */
const GROWTH_WORTH_A_HANDOVER = 2;

/** Whether the next turn goes on with the lane's conversation, or starts fresh with a brief. */
export function resumesConversation(
  mode: ContextMode,
  { conversation, idleTurns }: Lane,
  next: { agent: number; task: string | null; now: number },
): boolean {
  if (!conversation || mode === "relay") return false;
  if (conversation.agent !== next.agent || conversation.task !== next.task) return false;
  if (mode === "marathon") return idleTurns < 2;
  if (idleTurns > 0) return false;

  const { size, openingSize, usedAt } = conversation;
  if (size !== null && size < SMALL_TOKENS) return true;
  if (next.now - usedAt > CACHE_LIFE_MS) return false;
  return size === null || size < Math.min(LARGE_TOKENS, (openingSize ?? size) * GROWTH_WORTH_A_HANDOVER);
}
