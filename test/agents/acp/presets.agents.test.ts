import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { eventually } from "../../process/support.ts";
import { steps } from "../../support/model/server.ts";
import { bareAdapter } from "../conformance/adapter.ts";
import { inOrder, remembers } from "../conformance/scripts.ts";
import copilot from "../programs/copilot.ts";
import goose from "../programs/goose.ts";
import kimi from "../programs/kimi.ts";

const SERVER = "sleep 600";

const CASES = [
  {
    fixture: goose,
    background: { shell: `${SERVER} >/dev/null 2>&1 &` },
    read: "read",
    write: (path) => ({ tool: "write", input: { path, content: "x" } }),
  },
  {
    fixture: kimi,
    background: { tool: "Bash", input: { command: SERVER, description: "Serve", run_in_background: true } },
    read: "Read",
    write: (path) => ({ tool: "Write", input: { path, content: "x" } }),
  },
  {
    fixture: copilot,
    background: { tool: "bash", input: { command: SERVER, description: "Serve", mode: "async" } },
    read: "view",
    write: (path) => ({ tool: "create", input: { path, file_text: "x" } }),
  },
];

describe.each(CASES)("$fixture.name, on a scripted model", ({ fixture, read, write, background }) => {
  test("keeps one process through a sweep and a fresh context, with exact accounts", async () => {
    // Each program's helpers differ, but the limit that marks them is one for each process that a scope starts.
    const script = inOrder([1, 2, 3].flatMap((turn) => [{ shell: "ulimit -m >> marks" }, { text: `Turn ${turn}.` }]));
    const agent = await bareAdapter(fixture, script);

    expect(await agent.turn()).toEqual({ kind: "finished", message: "Turn 1." });
    expect(await agent.turn({ conversation: agent.same() })).toEqual({ kind: "finished", message: "Turn 2." });
    expect(await agent.turn()).toEqual({ kind: "finished", message: "Turn 3." });

    const marks = readFileSync(join(agent.cwd, "marks"), "utf8").trim().split("\n");
    expect(marks).toEqual([marks[0], marks[0], marks[0]]);
    expect(agent.model.requests.map((request) => remembers(request, "Turn 1."))).toEqual(
      [0, 0, 1, 1, 0, 0].map(Boolean),
    );
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("ends its turn with a server running, and calls no model when that is swept", async () => {
    const agent = await bareAdapter(fixture, inOrder(background, { text: "Serving." }, { text: "Next." }));

    expect(await agent.turn()).toEqual({ kind: "finished", message: "Serving." });
    await delay(1500);
    expect(await agent.turn({ conversation: agent.same() })).toEqual({ kind: "finished", message: "Next." });
    expect(agent.model.requests).toHaveLength(3);
    expect(remembers(agent.model.requests[2], "Serving.")).toBe(true);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("can read as a reviewer, and cannot write with its file tool", async () => {
    const script = (request) =>
      steps({ tool: read, input: { path: join(agent.cwd, "answer.txt") } }, write(join(agent.cwd, "planted")), {
        text: "Reviewed.",
      })(request);
    const agent = await bareAdapter(fixture, script);

    expect(await agent.turn({ role: "review" })).toEqual({ kind: "finished", message: "Reviewed." });
    expect(agent.model.requests[1].results[0]).toContain("broken");
    expect(existsSync(join(agent.cwd, "planted"))).toBe(false);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  // Goose records a request only once its tool has finished.
  test.runIf(fixture !== goose)("has a request in its accounts when the tool that it called is stopped", async () => {
    const agent = await bareAdapter(fixture, steps({ shell: "touch started; sleep 600" }));
    const stop = new AbortController();

    const outcome = agent.turn({ signal: stop.signal });
    await eventually(() => existsSync(join(agent.cwd, "started")));
    stop.abort();
    expect(await outcome).toEqual({ kind: "stopped" });
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("asks for a fresh context when its conversation is gone", async () => {
    const agent = await bareAdapter(fixture, steps({ text: "Hello." }));

    const outcome = await agent.turn({ conversation: { id: "00000000-0000-4000-8000-000000000000", fork: false } });
    expect(outcome).toMatchObject({ kind: "failed", failure: { kind: "context" } });
  });

  test("says how to log in when it has no provider", async () => {
    const env = Object.fromEntries(
      Object.keys(fixture.configure({ home: "", url: "" }).env)
        .filter((name) => name.endsWith("_API_KEY"))
        .map((name) => [name, undefined]),
    );
    const agent = await bareAdapter(fixture, () => ({ error: { status: 401, message: "No key." } }), { env });

    expect(await agent.turn()).toMatchObject({ kind: "failed", failure: { kind: "auth" } });
  });
});
