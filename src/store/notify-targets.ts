import { readFileSync, writeFileSync } from "node:fs";
import type { NotifyTarget } from "../goal/spec.ts";
import type { GoalPaths } from "./home.ts";

export function storeTargets(paths: GoalPaths, targets: NotifyTarget[]): void {
  writeFileSync(paths.notify, JSON.stringify(targets), { mode: 0o600 });
}

export function storedTargets(paths: GoalPaths): NotifyTarget[] {
  return JSON.parse(readFileSync(paths.notify, "utf8"));
}
