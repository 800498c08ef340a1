import type { AgentEvent, GoalTool, TurnRequest } from "../agents/agent.ts";
import { limitReached } from "../goal/budget.ts";
import { messageOf } from "../goal/errors.ts";
import type { Ending, NewEvent } from "../goal/events.ts";
import type { Role } from "../goal/records.ts";
import { clip, clipMiddle } from "../goal/text.ts";
import { WRAP_UP_NOTICE } from "../prompts/notices.ts";
import type { Member } from "./crew.ts";
import { Meter } from "./meter.ts";
import type { Run } from "./run.ts";
import { watchdog } from "./watchdog.ts";

const STORED = { text: 4000, summary: 400, output: 1000 };

export interface Call {
  prompt: string;
  role: Role;
  turn: number;
  dir: string;
  conversation: TurnRequest["conversation"];
  tools: GoalTool[];
  record(...events: NewEvent[]): void;
  /** Given a way to pass a message to the running agent, if it takes them. */
  onSteerable?(steer: (text: string) => void): void;
}

export interface CallResult {
  ending: Ending;
  /** The final message; after a cut, what the agent said since its last tool call. */
  message: string;
  toolCalls: number | null;
}

/** Runs an agent once, within the budget and the timeouts, and puts what it spends in the ledger as it goes. */
export async function callAgent(run: Run, member: Member, call: Call): Promise<CallResult> {
  const { agent, scope, stateDir } = member;
  const { role, record } = call;
  const meter = new Meter(role, run.spec.prices);
  const stop = new AbortController();
  let cut = null as Ending | null;
  let steer: ((text: string) => void) | null = null;
  let warned = role !== "work" && role !== "plan";
  let lastText = "";
  let toolCalls = 0;

  function end(ending: Ending): void {
    cut ??= ending;
    stop.abort();
  }

  function enforceBudget(): void {
    const { state, elapsedMs } = run;
    const spent = limitReached(state, elapsedMs, role === "review" || role === "side" ? "hard" : "work");
    const limit = spent ?? (meter.unpricedModel && state.spec.budget.cost !== null ? "cost" : null);
    if (limit) end({ kind: "cut", limit, nearly: false });
    const near = warned || limit ? null : limitReached(state, elapsedMs, "wrapUp");
    if (!near) return;
    warned = true;
    // An agent that cannot be told in mid-turn is stopped, and told in a turn of its own.
    if (steer) steer(WRAP_UP_NOTICE);
    else if (agent.can.resume && agent.can.usage === "live") end({ kind: "cut", limit: near, nearly: true });
  }

  function handle(event: AgentEvent): void {
    dog.heard(event);
    if (event.type === "usage") record(meter.usage(event));
    else if (event.type === "turn_cost") record(...meter.total(event.cost));
    else record(...activityOf(event));
    if (event.type === "text") lastText = event.text;
    if (event.type === "tool") [lastText, toolCalls] = ["", toolCalls + 1];
    if (event.type === "usage" || event.type === "turn_cost") enforceBudget();
  }

  const dog = watchdog(run, member, (timeout) => end({ kind: "timed_out", timeout }));
  const stopTicking = run.onTick(enforceBudget);
  const outcome = await agent
    .run({
      prompt: call.prompt,
      role,
      cwd: call.dir,
      conversation: call.conversation,
      scope,
      stateDir,
      tools: agent.can.tools ? call.tools : [],
      env: { GOAL_ID: run.state.id, GOAL_TURN: String(call.turn), GOAL_ROLE: role },
      signal: AbortSignal.any([run.signal, stop.signal]),
      emit: (event) => run.guard(() => handle(event)),
      onSteer(listener) {
        steer = listener;
        call.onSteerable?.(listener);
      },
    })
    .catch((error) => ({ kind: "failed", failure: { kind: "other", message: messageOf(error) } }) as const);
  dog.stop();
  stopTicking();

  if (meter.unpricedModel && run.spec.budget.cost !== null) record(noPrice(meter.unpricedModel));
  const ending: Ending = outcome.kind === "stopped" ? (cut ?? { kind: "interrupted" }) : outcome;
  const message = ending.kind === "finished" ? ending.message : ending.kind === "cut" ? lastText : "";
  return { ending, message, toolCalls: agent.can.showsTools ? toolCalls : null };
}

function activityOf(event: AgentEvent): NewEvent[] {
  switch (event.type) {
    case "conversation":
      return [event];
    case "text":
    case "warning":
      return [{ type: event.type, text: clipMiddle(event.text, STORED.text) }];
    case "tool":
      return [{ type: "tool", name: clip(event.name, 80), summary: clip(event.summary, STORED.summary) }];
    case "tool_result":
      return [{ type: "tool_result", failed: event.failed, output: clipMiddle(event.output, STORED.output) }];
    default:
      return [];
  }
}

function noPrice(model: string): NewEvent {
  const detail = `No price is known for ${model}, so the cost limit cannot hold. Add it under [prices] in your config.`;
  return { type: "troubled", reason: "agent_error", detail };
}
