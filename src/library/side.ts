import { describeLimit, limitReached } from "../goal/budget.ts";
import { InputError } from "../goal/errors.ts";
import { confinesAgent } from "../goal/sandboxing.ts";
import { callAgent } from "../loop/call-agent.ts";
import { agentSpec, Crew } from "../loop/crew.ts";
import { Run } from "../loop/run.ts";
import { repositoryAt, workspaceAt } from "../loop/site.ts";
import { sidePrompt } from "../prompts/side.ts";
import type { Context } from "./context.ts";
import { takeFunctions } from "./functions.ts";
import { requireUser } from "./guards.ts";
import { effectsOf } from "./holding.ts";
import type { Custom } from "./options.ts";
import type { RunOptions } from "./running.ts";

export async function side(context: Context, question: string, options: RunOptions & Custom): Promise<string> {
  const { ledger } = context;
  requireUser(context, "ask a side question");
  if (!question.trim()) throw new InputError('The question is empty. Write it in quotes: goal side "QUESTION".');
  takeFunctions(context, options);
  const state = ledger.sync();
  const spent = limitReached(state, 0, "hard");
  if (spent) throw new InputError(`${describeLimit(state, 0, spent)} \`goal edit --max-${spent}\` raises the limit.`);

  const key = state.main.conversation?.agent ?? 0;
  const agent = agentSpec(state.spec, key);
  // Nothing keeps the user's own command from writing, so it gets a copy of the files.
  const needsCopy = agent.kind !== "named" && !confinesAgent(state.spec, agent);
  const run = new Run(ledger, effectsOf(context, options), true);
  const cleanUp: (() => unknown)[] = [() => run.close()];
  try {
    const workspace = needsCopy ? await workspaceAt(run, state.main.dir, "side") : null;
    cleanUp.unshift(() => workspace?.close());
    const copy = await workspace?.copy(await workspace.snapshot());
    const dir = copy?.dir ?? state.main.dir;
    const crew = new Crew(run, { dir, repository: copy ? null : await repositoryAt(run, dir) });
    cleanUp.unshift(
      () => crew.close(),
      () => copy?.remove(),
    );
    return await ask(run, crew, key, dir, question, true);
  } finally {
    for (const step of cleanUp) await step();
  }
}

async function ask(
  run: Run,
  crew: Crew,
  key: number,
  dir: string,
  question: string,
  mayFork: boolean,
): Promise<string> {
  const { state, ledger } = run;
  const member = await crew.member(key, "read");
  const fork = mayFork && member.agent.can.fork ? state.main.conversation : null;
  const { ending, message } = await callAgent(run, member, {
    prompt: sidePrompt(state, question, fork !== null),
    role: "side",
    turn: Math.max(1, state.lastTurn),
    dir,
    tools: [],
    conversation: fork && { id: fork.id, fork: true },
    record: (...events) => ledger.append(...events.filter(({ type }) => type === "usage" || type === "cost_corrected")),
  });
  run.moment();
  if (ending.kind === "finished" || message) return message;
  if (ending.kind === "failed" && ending.failure.kind === "context" && fork)
    return ask(run, crew, key, dir, question, false);
  const why = { cut: "the budget ran out", timed_out: "it timed out", interrupted: "it was stopped" };
  throw new InputError(
    `${member.agent.name} gave no answer: ${ending.kind === "failed" ? ending.failure.message : why[ending.kind]}`,
  );
}
