import { resumesConversation } from "../goal/context.ts";
import { ACTIVE, type Ending, type NewEvent, type TurnStart } from "../goal/events.ts";
import { nextStep, type Step } from "../goal/next-step.ts";
import { readSignal } from "../goal/signals.ts";
import { isPlanning } from "../goal/state.ts";
import { clip, clipMiddle } from "../goal/text.ts";
import { timeoutNotice } from "../prompts/notices.ts";
import type { Tools } from "../prompts/rules.ts";
import { isRestatedInPart, workerPrompt } from "../prompts/worker.ts";
import { handOut } from "../store/handouts.ts";
import { readMemory } from "../tasks/memory.ts";
import { type CallResult, callAgent } from "./call-agent.ts";
import { goalTools } from "./goal-tools.ts";
import { restEvents } from "./rests.ts";
import type { Site } from "./site.ts";
import { steering } from "./steering.ts";

type WorkStep = Extract<Step, { do: "work" }>;

const STORED = { prompt: 32_000, message: 4000, failure: 1000 };
const COMMITS_IN_A_BRIEF = 5;

export async function work(site: Site, step: WorkStep): Promise<void> {
  const member = await site.crew.member(step.agent, "write");
  const { name, can } = member.agent;
  const { lane, run } = site;
  const next = { agent: step.agent, task: step.task, now: run.effects.clock.now() };
  // A wrap-up sums up the conversation that it ends.
  const mode = step.wrapUp && site.spec.context === "auto" ? "marathon" : site.spec.context;
  const resumed = can.resume && resumesConversation(mode, lane, next) ? lane.conversation : null;
  const turn = await beginTurn(site, step, { name, fresh: !resumed, tools: can.tools });
  if (!turn) return;

  const messages = steering(site);
  const result = await callAgent(run, member, {
    ...turn,
    turn: turn.number,
    dir: lane.dir,
    conversation: resumed && { id: resumed.id, fork: false },
    tools: goalTools(site),
    record: (...events) => site.record(...events),
    onSteerable: messages.start,
  });
  messages.stop();

  // An agent that echoes its prompt has said nothing by that.
  const message = result.message.replace(turn.prompt.trim(), "");
  const waits = (readSignal(message, site.spec.completionPromise) ?? site.lane.turn?.signal)?.kind === "wait";
  const jobsRunning = waits && (await member.scope.census()).alive > 0;
  endTurn(site, { ...result, message }, jobsRunning);
}

/** Opens a turn and gives its prompt; null if the gates have closed since the step was chosen. */
export async function beginTurn(site: Site, step: WorkStep, agent: { name: string; fresh: boolean; tools: Tools }) {
  const { run, repository } = site;
  const planning = isPlanning(site.state);
  const wantsHistory = agent.fresh && site.spec.tasksFile !== null;
  const [history = [], head] = await Promise.all([
    wantsHistory ? repository?.history(COMMITS_IN_A_BRIEF) : [],
    planning ? repository?.head() : undefined,
  ]);
  const memory = agent.fresh ? readMemory(site.lane.dir) : null;
  const objectiveFile = handOutObjective(site);
  const moment = run.moment();

  let begun = null as (TurnStart & { prompt: string }) | null;
  // Decided again under the store's lock, so that no pause, and no parallel task's turn, can slip in between.
  run.ledger.update((state) => {
    const { lane } = site;
    if (nextStep(state, lane, moment).do !== "work") return [];
    const turn: TurnStart = {
      number: lane.retry ? lane.lastTurn : state.lastTurn + 1,
      role: step.wrapUp ? "wrapup" : planning ? "plan" : "work",
      agent: step.agent,
      agentName: agent.name,
      fresh: agent.fresh,
      task: step.task,
      heard: state.messages.at(-1)?.seq ?? 0,
      before: lane.tree,
      head: head ?? null,
    };
    const context = { elapsedMs: moment.elapsedMs, tools: agent.tools, memory, history, objectiveFile };
    const prompt = workerPrompt({ ...state, spec: site.spec }, lane, turn, context);
    begun = { ...turn, prompt };
    return site.stamped([
      ...(state.standing.status === "usage_limited" ? [ACTIVE] : []),
      { type: "turn_started", ...turn, prompt: clipMiddle(prompt, STORED.prompt), turn: turn.number },
    ]);
  });
  return begun;
}

export function endTurn(site: Site, { ending, message, toolCalls }: CallResult, jobsRunning: boolean): void {
  const { turn } = site.lane;
  if (!turn) return;
  const signal = readSignal(message, site.spec.completionPromise);
  const events: NewEvent[] = signal && signal.kind !== turn.signal?.kind ? [{ type: "signal", signal }] : [];
  events.push({ type: "turn_ended", ending: stored(ending), toolCalls, jobsRunning });
  if (ending.kind === "timed_out")
    events.push({ type: "note", text: null, tell: timeoutNotice(ending.timeout, site.spec) });
  site.record(...events, ...restEvents(site.run, turn.agent, ending));
}

function stored(ending: Ending): Ending {
  if (ending.kind === "finished") return { ...ending, message: clipMiddle(ending.message, STORED.message) };
  if (ending.kind !== "failed") return ending;
  return { ...ending, failure: { ...ending.failure, message: clip(ending.failure.message, STORED.failure) } };
}

/** A long objective is restated by its start and the path of a copy, which outlives the agent's own compaction. */
function handOutObjective({ state, run }: Site): string {
  const { objective } = state.spec;
  return isRestatedInPart(objective) ? handOut(run.ledger.paths, "goal.md", objective) : "";
}
