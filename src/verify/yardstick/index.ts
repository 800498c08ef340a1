export { runnerFingerprint, tamperedRunners } from "./installed.ts";
export { yardstickMatcher } from "./matcher.ts";
export { originalYardstick } from "./original.ts";
