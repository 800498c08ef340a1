import { type Fixture, listFixtures, type Setup } from "../../test/agents/programs/fixture.ts";
import { GOAL } from "../peers/goalpost.ts";
import { flag, type Peer } from "../peers/peer.ts";
import { drive } from "../support/model.ts";
import { newPlace } from "../support/place.ts";
import { run } from "../support/process.ts";
import { median, type Report } from "../support/report.ts";

const KEPT_ALIVE = ["opencode", "gemini", "qwen", "goose", "kimi", "copilot"];
const TURNS = 4;
const TARGET = 5;

/** For each turn, the milliseconds from its start to the agent's first request. */
async function startTimes(fixture: Fixture, context: string): Promise<number[]> {
  let setup: Setup | undefined;
  let starts: number[] = [];
  const peer: Peer = {
    name: fixture.name,
    agent: { ...fixture, configure: (place) => (setup = fixture.configure(place)) },
    async run(place, { objective, check, signal }) {
      const who = ["--agent", fixture.name, ...flag("--model", setup?.model), "--", ...(setup?.args ?? [])];
      const how = ["--check", check, "--context", context, "--max-turns", String(TURNS)];
      await run(place, [...GOAL, "run", objective, ...how, ...who], signal);
      const { output } = await run(place, [...GOAL, "log", "--json"]);
      const events = output.match(/^.*"type":"turn_started".*$/gm) ?? [];
      starts = events.map((line) => JSON.parse(line).at);
      return false;
    },
  };
  const asked: number[] = [];
  await drive(peer, newPlace(), { objective: "Take notes", check: "test -f done" }, ({ request, results }) => {
    if (results.length > 0 || request.tools.length === 0) return { text: "Noted." };
    asked.push(Date.now());
    return { shell: "echo note >> list.txt; echo Written." };
  });
  if (starts.length !== TURNS) throw new Error(`${fixture.name} took ${starts.length} of ${TURNS} turns.`);
  return starts.map((start) => (asked.find((at) => at >= start) ?? Number.NaN) - start);
}

export default async function keptAlive(): Promise<Report> {
  const rows: [name: string, first: number, resumed: number, fresh: number][] = [];
  for (const fixture of (await listFixtures()).filter(({ name }) => KEPT_ALIVE.includes(name))) {
    const [first = 0, ...resumed] = await startTimes(fixture, "marathon");
    const [, ...fresh] = await startTimes(fixture, "relay");
    rows.push([`\`${fixture.name}\``, first, median(resumed), median(fresh)]);
  }
  const targets = (["resumed", "fresh"] as const).map((kind, column) => {
    const least = Math.min(...rows.map(([, first, ...later]) => first / (later[column] ?? Number.NaN)));
    const wanted = `A ${kind} turn starts at least ${TARGET} times sooner`;
    return { wanted, seen: `${least.toFixed(1)}× at the least`, met: least >= TARGET };
  });
  return {
    title: "Start of a turn, for agents that are kept alive",
    rows: [["Agent", "First turn, ms", "A resumed turn, ms", "A fresh context, ms"], ...rows],
    targets,
  };
}
