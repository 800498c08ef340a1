import { constants } from "node:os";
import { interruptible } from "../cli/attend.ts";
import { isTerminal, print } from "../cli/output.ts";
import type { Action } from "../cli/program.ts";
import { InputError } from "../goal/errors.ts";
import { outcomeLines } from "../views/status-lines.ts";
import { Session } from "./session.ts";

const AFTER_SIGNAL = 128;

/** The live view. A signal closes only the view: the goal has a process of its own. */
export const view: Action = (command) => {
  if (!isTerminal()) throw new InputError("The live view needs a terminal. `goal status` and `goal log -f` do not.");
  return interruptible(async (signal) => {
    const session = new Session();
    signal.addEventListener("abort", session.close);
    process.stdin.on("end", session.close).on("error", session.close);
    const status = await session.run(command.opts().id);
    if (status) print(outcomeLines(status, Date.now()));
    return signal.aborted ? AFTER_SIGNAL + constants.signals[signal.reason as NodeJS.Signals] : 0;
  });
};
