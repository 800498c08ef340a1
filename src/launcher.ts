import { fileURLToPath } from "node:url";

/** The package's own folder. This file is one level below it, in the source and in the bundle. */
export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The program and first argument that run this very `goal`, whatever is on PATH. */
export const GOAL_COMMAND = [process.execPath, `${PACKAGE_ROOT}bin/goal.cjs`] as const;
