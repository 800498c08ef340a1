import { setTimeout as delay } from "node:timers/promises";
import type { GoalTool } from "../agents/agent.ts";
import { askSignal, waitSignal } from "../goal/signals.ts";
import { describeGoal } from "../prompts/worker.ts";
import type { Site } from "./site.ts";

/** Shorter than the time that agents allow a tool. */
const ANSWER_PATIENCE_MS = 40_000;
const POLL_MS = 100;

/** The signals as tools. Each only records the signal: the loop acts on it when the turn has ended. */
export function goalTools(site: Site): GoalTool[] {
  const { run } = site;
  const tool = (name: string, description: string, input: Record<string, object>, act: Act): GoalTool => ({
    name,
    description,
    parameters: { type: "object", properties: input, required: Object.keys(input) },
    async call(given) {
      try {
        return await act(given);
      } catch (error) {
        run.fail(error);
        return "Goalpost failed. End your turn.";
      }
    },
  });
  const text = { type: "string" };

  return [
    tool("get_goal", "The goal, its checks and the budget left.", {}, () =>
      describeGoal(site.state, site.lane, run.elapsedMs),
    ),
    tool("create_goal", "Set a goal, if none is unfinished.", { objective: text }, () => {
      return "Refused: this goal is unfinished, and only the user can change it.";
    }),
    tool("update_goal", "Claim that the work is done.", { status: { ...text, enum: ["complete"] } }, ({ status }) => {
      if (status !== "complete") return 'Refused: the only status that you can set is "complete".';
      site.record({ type: "signal", signal: { kind: "claim" } });
      return "Claim recorded. End your turn now; Goalpost will verify it.";
    }),
    tool("ask_user", "Call the user, for what only they can do or decide.", { question: text }, ({ question }) =>
      typeof question === "string" && question.trim() ? ask(site, question) : "Give the question as text.",
    ),
    tool("wait", "Sleep for a time such as 10m. Background jobs go on.", { duration: text }, ({ duration }) => {
      const signal = waitSignal(duration);
      if (!signal) return "Give a time with its unit, such as 90s or 10m.";
      site.record({ type: "signal", signal });
      return "End your turn now. You will be woken after that time.";
    }),
  ];
}

type Act = (input: Record<string, unknown>) => string | Promise<string>;

async function ask(site: Site, question: string): Promise<string> {
  const { run } = site;
  const asked = run.ledger.seq;
  site.record({ type: "signal", signal: askSignal(question) });
  const deadline = run.awakeMs + ANSWER_PATIENCE_MS;
  while (run.awakeMs < deadline && !run.signal.aborted && site.lane.turn?.phase === "working") {
    const answer = site.state.messages.findLast(({ seq }) => seq > asked);
    if (answer) {
      site.record({ type: "messages_heard", upTo: answer.seq });
      return `The user answers: ${answer.text}`;
    }
    await delay(POLL_MS);
  }
  return "The user was called and has not answered yet. Go on with what you can do without them, or end your turn.";
}
