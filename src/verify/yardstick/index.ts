export { yardstickMatcher } from "./matcher.ts";
export { originalYardstick } from "./original.ts";
