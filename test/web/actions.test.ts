import { expect, test } from "vitest";
import { openGoal } from "../../src/index.ts";
import { heldChange } from "../../src/library/held.ts";
import { project, until } from "../support/goal.ts";
import { CLAIM, DONE, runGoal, serve, untilStatus } from "./support.ts";

test("steering, a higher budget and a pause reach the goal, and bad input changes nothing", async () => {
  const here = project();
  const agent = 'cat > prompt.txt; test "$GOAL_TURN" = 1 || { touch started; sleep 600; }';
  const id = await runGoal(here, agent, ...DONE, "--max-turns", "1");
  const { act, get } = await serve(here);
  expect(await get(`goals/${id}`)).toMatchObject({ control: "resume", limits: { 0: { now: "1", proposed: "2" } } });

  const before = await here.events();
  for (const [body, status, said] of [
    ["{", 400, "not an action"],
    [{ do: "clear" }, 400, "not an action"],
    [{ do: "resume", agent: "other" }, 400, "not an action"],
    [{ do: "resume", budget: { turns: "many" } }, 400, "many"],
    [{ do: "resume", budget: { tokens: "5k" } }, 400, "token"],
    [{ do: "say", text: " " }, 400, "empty"],
    [{ do: "say", text: "x".repeat(100_001) }, 400, "at most"],
    [{ do: "approve", approval: "" }, 400, "no longer waits"],
  ]) {
    expect(await act(id, body)).toMatchObject({ status, text: expect.stringContaining(said) });
  }
  expect((await act("00000000", { do: "pause" })).text).toContain("No goal has the id");
  expect(await here.events()).toEqual(before);

  expect((await act(id, { do: "say", text: "用 fetch" })).text).toContain("Saved");
  expect((await act(id, { do: "resume", budget: { turns: "7", time: "1h" } })).status).toBe(200);
  await until(() => here.has("started"));
  expect(here.read("prompt.txt")).toContain("用 fetch");
  expect(await here.status()).toMatchObject({ running: true, budget: { turns: 7, timeMs: 3_600_000 } });
  expect((await get(`goals/${id}`)).control).toBe("pause");

  await act(id, { do: "pause" });
  expect(await here.status()).toMatchObject({ status: "paused", running: false });
});

test("an answer covers the change that was shown and no later one, and the goal goes on", async () => {
  const here = project({ "1.txt": "one\n", "2.txt": "two\n" });
  const agent = `cat > "$HOME/prompt"; rm "$GOAL_TURN.txt"; touch done.txt; ${CLAIM}`;
  const id = await runGoal(here, agent, ...DONE, "--pause-on", "delete-file");
  const { act, get, send } = await serve(here);
  const goal = openGoal({ id, env: here.env });
  const shown = heldChange(goal);
  const first = (await get(`goals/${id}`)).approval.id;
  expect((await get(`goals/${id}/approvals/${first}`)).diff.files).toMatchObject([
    { path: "1.txt", note: "deleted", rows: [["-", 1, null, "one"]] },
  ]);

  expect((await act(id, { do: "reject", approval: first, why: "Keep it." })).status).toBe(200);
  await untilStatus(here, "blocked");
  expect([here.has("1.txt"), here.has("2.txt")]).toEqual([true, false]);
  expect((await here.events("turn_started"))[1].prompt).toContain("Keep it.");

  for (const verb of ["approve", "reject"]) expect((await act(id, { do: verb, approval: first })).status).toBe(400);
  expect((await send(`/api/goals/${id}/approvals/${first}`)).status).toBe(400);
  await expect(goal.approve({ shown })).rejects.toThrow("Another change waits now");
  goal.close();
  expect(await here.events("approved")).toEqual([]);

  expect((await act(id, { do: "approve", approval: (await get(`goals/${id}`)).approval.id })).status).toBe(200);
  await untilStatus(here, "complete");
  expect(here.git("ls-files")).toBe("1.txt\ndone.txt");
});

test("the version moves on a new event, and when a holder is killed", async () => {
  const here = project();
  const run = here.start(["run", "Wait", "--agent-cmd", "touch started; sleep 600", ...DONE]);
  await until(() => here.has("started"));
  const { get } = await serve(here);
  const changed = get(`version?seen=${await get("version")}`);
  await here.goal("say", "hello");
  expect(await changed).toEqual(expect.any(String));

  expect((await get("pages/0")).rows).toMatchObject([{ running: true }]);
  const seen = await get("version");
  run.child.kill("SIGKILL");
  await run.done;
  expect(await get(`version?seen=${seen}`)).not.toBe(seen);
  expect((await get("pages/0")).rows[0].state.text).toContain("no process holds it");
});
