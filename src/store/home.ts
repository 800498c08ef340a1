import { join, resolve } from "node:path";
import { type Env, homeOf, xdgFolder } from "../goal/env.ts";

/** The folder that holds the store. */
export function goalHome(env: Env): string {
  if (env.GOAL_HOME) return resolve(env.GOAL_HOME);
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/state";
  return join(xdgFolder(env, "STATE") ?? join(homeOf(env), usual), "goalpost");
}

export function databasePath(home: string): string {
  return join(home, "goals.db");
}

/** What a goal keeps beside the database. */
export function goalPaths(home: string, id: string) {
  const root = join(home, "goals", id);
  return {
    root,
    lock: join(root, "holder.db"),
    snapshots: join(root, "snapshots"),
    processes: join(root, "processes"),
    agents: join(root, "agents"),
    /** What agents may read and not write. */
    handouts: join(root, "handouts"),
    /** Webhook URLs are secrets, so they stay out of the event stream. */
    notify: join(root, "notify.json"),
    /** Apart from `root`, so that pruning a goal cannot take unmerged work with it. */
    worktrees: join(home, "worktrees", id),
  };
}

export type GoalPaths = ReturnType<typeof goalPaths>;
