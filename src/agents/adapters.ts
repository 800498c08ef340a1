import type { Adapter } from "./agent.ts";

/** The agents that Goalpost knows by name. With none chosen, the first that is installed is used. */
export const ADAPTERS: Record<string, () => Promise<Adapter>> = {
  codex: async () => (await import("./codex/index.ts")).codex,
  claude: async () => (await import("./claude/index.ts")).claude,
  opencode: async () => (await import("./opencode/index.ts")).opencode,
  pi: async () => (await import("./pi/index.ts")).pi,
  gemini: async () => (await import("./gemini/index.ts")).gemini,
  qwen: async () => (await import("./qwen/index.ts")).qwen,
  aider: async () => (await import("./aider/index.ts")).aider,
  goose: async () => (await import("./goose.ts")).goose,
  kimi: async () => (await import("./kimi.ts")).kimi,
  copilot: async () => (await import("./copilot.ts")).copilot,
  cursor: async () => (await import("./cursor.ts")).cursor,
  builtin: async () => (await import("./builtin/index.ts")).builtin,
};
