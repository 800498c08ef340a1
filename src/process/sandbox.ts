export { defaultConfinement } from "./sandbox/defaults.ts";
export { sandboxProblem } from "./sandbox/problem.ts";
export { mayRead, mayWrite } from "./sandbox/rules.ts";
