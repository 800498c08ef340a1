import { existsSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../goal/errors.ts";
import { EXIT_CODES, isFinished } from "../goal/status.ts";
import { createGoal, type GoalOptions } from "../library/create.ts";
import type { Goal } from "../library/goal.ts";
import { NoSandboxError } from "../library/preflight.ts";
import { eventLines } from "../views/event-lines.ts";
import { lines } from "../views/line.ts";
import { outcomeLines } from "../views/status-lines.ts";
import { looksLikeGoalFile, textOf } from "./arguments.ts";
import { attend, interruptible, keepHeapSmall, printEvent } from "./attend.ts";
import { settingsOf } from "./flags.ts";
import { confirm, isTerminal, print, printJson } from "./output.ts";
import type { Action } from "./program.ts";
import { withGoal } from "./with-goal.ts";

export const run: Action = async (command) => {
  const [argument] = command.args;
  if (looksLikeGoalFile(argument) && existsSync(argument)) {
    throw new InputError(`${argument} is a file. To take the goal from it: goal follow ${argument}`);
  }
  return start(command, { objective: await textOf(argument), file: command.opts().promptFile, plan: planOf(command) });
};

export const follow: Action = (command) => start(command, { file: command.args[0], plan: planOf(command) });

export const plan: Action = async (command) => {
  const [argument] = command.args;
  return start(command, {
    ...(looksLikeGoalFile(argument) ? { file: argument } : { objective: await textOf(argument) }),
    plan: "only",
  });
};

export const resume = withGoal("control", (goal, command) =>
  attend(goal, command, (options) => goal.resume({ ...settingsOf(command), ...options })),
);

export const approve = withGoal("control", async (goal, command) => {
  await attend(goal, command, (options) => goal.approve(options));
});

export const drive = withGoal("control", (goal) => {
  keepHeapSmall();
  return interruptible(async (signal) => EXIT_CODES[(await goal.run({ signal })).status]);
});

/** Exits as `run` would for a goal that is blocked, since a failing check needs somebody. */
export const check = withGoal("control", async (goal, command) => {
  const { json } = command.opts();
  const before = goal.status().status;
  const { passed, results, status } = await interruptible((signal) =>
    goal.check({
      signal,
      onEvent: (event) => json || print(eventLines(event, event.type === "check_finished" && !event.result.passed)),
    }),
  );
  if (json) printJson({ ...status, passed, checks: results });
  else if (!isFinished(before)) print([...lines("plain", ""), ...outcomeLines(status, Date.now())]);
  return passed ? 0 : EXIT_CODES.blocked;
});

export function planOf(command: Command): GoalOptions["plan"] {
  const { plan, yes } = command.opts();
  return plan ? (yes ? "yes" : "confirm") : undefined;
}

async function start(command: Command, what: GoalOptions): Promise<number> {
  const goal = await created({ ...settingsOf(command), ...what }, canAsk(command) ? askOnTerminal : null);
  try {
    for await (const event of goal.events()) printEvent(event, command);
    const code = await attend(goal, command, (options) => goal.run(options));
    if (goal.status().approval?.kind !== "plan") return code;
    if (what.plan === "only") return 0;
    if (!canAsk(command) || !(await confirm("Start work on this plan?"))) return code;
    await goal.approve();
    return await attend(goal, command, (options) => goal.resume({ wait: command.opts().wait, ...options }));
  } finally {
    goal.close();
  }
}

type Ask = (problem: string, question: string) => Promise<boolean>;

const askOnTerminal: Ask = (problem, question) => {
  print(lines("warn", problem));
  return confirm(question);
};

/** Where there is no sandbox, asks whether to go on without. */
export async function created(options: GoalOptions, ask: Ask | null): Promise<Goal> {
  try {
    return await createGoal(options);
  } catch (error) {
    if (!(error instanceof NoSandboxError) || !ask) throw error;
    const question = "Go on without a sandbox? The agent can then do all that your account can.";
    if (!(await ask(error.problem, question))) throw error;
    return createGoal({ ...options, sandbox: false });
  }
}

function canAsk(command: Command): boolean {
  return isTerminal() && !command.opts().json;
}
