import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type { Env } from "../../process/types.ts";

const DEFAULTS = {
  // These call the model after the turn has ended.
  "memory.enableManagedAutoMemory": false,
  "memory.enableManagedAutoDream": false,
  "memory.enableAutoSkill": false,
  "ui.enableFollowupSuggestions": false,
  "experimental.emitToolUseSummaries": false,
  "agents.crossSessionMessaging": false,
  // The provider's client would retry unseen, beneath Qwen Code's own retries.
  "model.generationConfig.maxRetries": 0,
};

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/QwenCode" : "/etc/qwen-code";

/** The machine's default settings with Goalpost's added. The user's own settings win over both. */
export function systemDefaults(env: Env): string {
  const folder = env.QWEN_CODE_SYSTEM_SETTINGS_PATH ? dirname(env.QWEN_CODE_SYSTEM_SETTINGS_PATH) : SYSTEM_FOLDER;
  const path = env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(folder, "system-defaults.json");
  return Object.entries(DEFAULTS).reduce(
    (text, [key, value]) => applyEdits(text, modify(text, key.split("."), value, {})),
    existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "{}",
  );
}
