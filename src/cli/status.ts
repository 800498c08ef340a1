import { statusLines } from "../views/status-lines.ts";
import { print, printJson } from "./output.ts";
import { withGoal } from "./with-goal.ts";

export const status = withGoal("look", (goal, command) => {
  if (command.opts().json) printJson(goal.status());
  else print(statusLines(goal.status(), Date.now()));
});
