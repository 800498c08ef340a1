import { claudeGoal } from "./claude-goal.ts";
import { codexGoal } from "./codex-goal.ts";
import { withClaude, withCodex } from "./goalpost.ts";
import { ralphTui } from "./ralph-tui.ts";
import { ralphy } from "./ralphy.ts";
import { whileLoop } from "./while-loop.ts";

export const OURS = [withCodex, withClaude];
export const PEERS = [codexGoal, claudeGoal, whileLoop, ralphy, ralphTui];
export const EVERYONE = [...OURS, ...PEERS];
