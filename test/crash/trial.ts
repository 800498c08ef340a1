import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { nextStep } from "../../src/goal/next-step.ts";
import { findGoal } from "../../src/index.ts";
import { isAlive } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { FLAT_BILL, startModel, sumTokens } from "../support/model/server.ts";
import { scratchDir } from "../support/scratch.ts";
import { agentScript } from "./scenarios.ts";

const FUSE = pathToFileURL(join(import.meta.dirname, "fuse.mjs"));

/** One goal of a scenario, in a repository where the user has work of their own under way. */
export async function startTrial(scenario) {
  const out = scratchDir({ "agent.sh": agentScript(scenario.work), turns: "" });
  const command = `sh ${out}/agent.sh`;
  // No two bills are alike, so a request that is counted twice shows.
  const bill = () => ({ ...FLAT_BILL, input: FLAT_BILL.input + model.requests.length });
  const model = scenario.model && (await startModel(scenario.model(command), { bill }));
  if (model) onTestFinished(model.close);

  const committed = { changed: "old\n", staged: "old\n", obsolete: "old\n" };
  const p = project({ ...scenario.files, ...committed }, { env: { TMPDIR: scratchDir() } });
  p.write({ staged: "staged\n", added: "added\n" });
  p.git("add", "staged", "added");
  p.write({ changed: "the user's\n", staged: "staged, then changed\n", "notes/untracked": "the user's\n" });

  const printed = [];
  let [stored, unrecorded] = [null, 0];

  function readStore() {
    const goal = findGoal(p);
    if (!goal) return null;
    const { ledger } = goal.context;
    const found = { status: goal.status(), state: ledger.state, events: ledger.events() };
    goal.close();
    return found;
  }

  function checkLedger(killed) {
    const { status, events } = stored;
    expect(status.running).toBe(false);
    expect(printed.map(({ seq }) => events[seq - 1])).toEqual(printed);
    const numbers = events.filter(({ type }) => type === "turn_started").map(({ number }) => number);
    expect(numbers).toEqual(Array.from({ length: status.turns }, (_, index) => index + 1));
    if (!model) return;

    const recorded = events.filter(({ type }) => type === "usage").map(({ tokens }) => tokens);
    const billed = model.requests.flatMap(({ billed }) => billed ?? []);
    expect(billed.filter((tokens) => recorded.some(({ input }) => input === tokens.input))).toEqual(recorded);
    const { input, output } = sumTokens(recorded);
    expect(status.tokens.used ?? 0).toBe(input + output);
    // The one agent has one request in flight at most. The server may come to bill it only after the kill.
    unrecorded += killed ? 1 : 0;
    expect(billed.length - recorded.length).toBeLessThanOrEqual(unrecorded);
  }

  return {
    events: () => stored.events,
    /** Requests that were billed, and that the ledger lacks. */
    lostRequests: () =>
      model ? model.requests.filter(({ billed }) => billed).length - count(stored.events, "usage") : 0,

    /** Starts or resumes the goal. Gives the event that lit the fuse and the steps cut off, or null if it ended. */
    async live(fuse) {
      const args = stored ? ["resume"] : ["run", "--max-turns", "500", ...scenario.flags(command, model?.url)];
      const env = fuse?.events && { NODE_OPTIONS: `--import=${FUSE}`, CRASH_FUSE: JSON.stringify(fuse) };
      const { child, done } = p.start([...args, "--json"], { env });
      const timer = fuse && !fuse.events && setTimeout(() => child.kill("SIGKILL"), fuse.delayMs);
      const { code, signal, stdout, stderr } = await done;
      clearTimeout(timer);

      const lines = stdout.split("\n").slice(0, -1);
      printed.push(...lines.map((line) => JSON.parse(line)));
      stored = readStore();
      if (stored) checkLedger(signal !== null);
      if (signal === "SIGKILL") return { event: /fuse: (\w+)/.exec(stderr)?.[1], steps: stepsOf(stored) };
      expect(code, `${stderr}\n${lines.slice(-15).join("\n")}`).toBe(0);
      return null;
    },

    /** What must be the same however often the goal was killed. */
    outcome() {
      const { status, events } = stored;
      for (const type of ["turn_ended", "turn_settled", "turn_judged"]) expect(count(events, type)).toBe(status.turns);
      checkAgents(out, status.turns);
      expect(globSync("**/*.lock", { cwd: join(p.dir, ".git") })).toEqual([]);
      p.git("fsck", "--no-dangling");
      const files = globSync("{**/*,.*}", { cwd: p.dir }).filter((path) => statSync(join(p.dir, path)).isFile());
      const subjects = p.git("log", "--format=%s").split("\n");
      return {
        status: [status.status, status.tasks, status.commitProblem, status.checks.map(({ passed }) => passed)],
        files: Object.fromEntries(files.map((path) => [path, p.read(path)])),
        committed: p.git("ls-tree", "-r", "HEAD"),
        taskCommits: subjects.filter((subject) => !subject.startsWith("Change ")).sort(),
        uncommitted: p.git("status", "--porcelain"),
        index: p.git("ls-files", "--stage"),
        staged: [p.git("show", ":staged"), p.git("show", ":added")],
        refs: [p.git("for-each-ref", "--format=%(refname)"), p.git("worktree", "list").split("\n").length],
        blamedOnUser: events.flatMap((event) => (event.type === "user_edited" ? event.paths : [])),
      };
    },
  };
}

function count(events, wanted) {
  return events.filter(({ type }) => type === wanted).length;
}

/** Every call of the agent had a recorded turn to itself, none overlapped another, and none is left. */
function checkAgents(out, turns) {
  const linesOf = (name) => readFileSync(join(out, name), "utf8").split("\n").filter(Boolean);
  const called = linesOf("turns").map(Number);
  expect(called).toEqual([...new Set(called)].filter((turn) => turn >= 1 && turn <= turns));
  for (const name of globSync("beats-*", { cwd: out })) {
    const pids = linesOf(name).filter((pid, index, all) => pid !== all[index - 1]);
    expect(pids).toEqual([...new Set(pids)]);
    expect(pids.filter(isAlive)).toEqual([]);
  }
}

/** The step that each lane was at, by the stored state. */
function stepsOf(stored) {
  if (!stored) return ["start"];
  const { state } = stored;
  const moment = { now: Date.now(), elapsedMs: 0, typingUntil: 0 };
  return [state.main, ...state.lanes].map((lane) => {
    if (lane.turn?.phase === "working") return "work";
    if (lane.stage === "finished") return "merge";
    return lane.stage === "merged" ? "remove_worktree" : nextStep(state, lane, moment).do;
  });
}
