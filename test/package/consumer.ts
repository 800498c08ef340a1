// Compiled against the installed package. It uses no types but the library's own.
import { type AgentFunction, createGoal, type EventOf, type Goal, type GoalStatus } from "goalpost";

export async function main(dir: string): Promise<void> {
  let isDone = false;
  const agent: AgentFunction = ({ signal }) => {
    isDone = !signal.aborted;
    return "<promise>COMPLETE</promise>";
  };
  const goal = await createGoal({ dir, objective: "Finish", agent, checks: () => isDone, budget: { turns: 2 } });
  const running: Promise<GoalStatus> = goal.run({ signal: AbortSignal.timeout(60_000) });
  for await (const event of goal.events({ follow: true })) if (event.type === "turn_started") show(event);
  console.log((await running).status);
  goal.close();
}

function show(event: EventOf<"turn_started">): void {
  console.log(`Turn ${event.number.toFixed()}`);
}

export async function mistakes(goal: Goal): Promise<unknown> {
  // @ts-expect-error It is internal.
  await createGoal({ host: undefined });
  // @ts-expect-error A limit goes under `budget`.
  await createGoal({ maxTurns: 3 });
  // @ts-expect-error There is no such state.
  if (goal.status().status === "done") return;
  // @ts-expect-error It is internal.
  return goal.context;
}
