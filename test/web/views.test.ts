import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeLongGoal } from "../../bench/long-goal.ts";
import { project } from "../support/goal.ts";
import { playScene } from "./scene.ts";
import { CLAIM, DONE, runGoal, serve } from "./support.ts";

test("the charts, turns and evidence agree with what happened", async () => {
  const here = project({}, { repo: false });
  const { id, cost } = await playScene(here.dir, here.env);
  const { get } = await serve(here);

  expect(await get("first")).toBe(id);
  const { passing, spend } = await get(`goals/${id}/charts`);
  expect(passing.values).toEqual([4, 6, 7, 9, 9, 10]);
  expect(spend.values.at(-1)).toBeCloseTo(cost);
  const rows = await get(`goals/${id}/pages/0`);
  expect(rows.map(({ number }) => number)).toEqual([5, 4, 3, 2, 1, 0]);
  expect(rows[1]).toMatchObject({ result: { text: "9 / 10 tests" }, badges: [{ text: "claim refused" }] });
  const turn = await get(`goals/${id}/turns/4`);
  expect(turn.prompt).toContain("Keep subaccounts apart");
  expect(turn.checks[0].output).toContain("rentals is not a subaccount of rent");
  const { criteria, tasks } = await get(`goals/${id}/evidence`);
  expect(criteria[1]).toMatchObject({ verdict: { text: "met" }, evidence: expect.stringContaining("parseAmount") });
  expect(tasks.map(({ state }) => state)).toEqual(["done", "done", "done", "done"]);
  expect((await get(`goals/${id}/turns/6`)).error).toContain("There is no turn 6");
});

test("pages hold every turn once", async () => {
  const here = project({}, { repo: false });
  const id = await makeLongGoal(here.dir, here.env, 40);
  const { get } = await serve(here);
  const pages = await Promise.all([0, 1, 2, 3].map((page) => get(`goals/${id}/pages/${page}`)));
  expect(pages.flat().map(({ number }) => number)).toEqual(Array.from({ length: 41 }, (_, index) => 40 - index));
});

test("a diff shows odd files truly, and says what it leaves out of a huge one", async () => {
  const here = project({ "old.txt": "same\n".repeat(9), "crlf.txt": "a\r\n-- b\r\n", "run.sh": "true\n" });
  const odd = String.raw`mv old.txt '新 "name".txt'; printf 'a\r\n++ \342\200\256b' > crlf.txt; chmod +x run.sh
    printf '\0\1' > blob; touch empty; seq 5000 > long.txt`;
  const agent = `if [ "$GOAL_TURN" = 1 ]; then ${odd}; else for n in $(seq 10 29); do seq 100000 > $n.txt; done; fi`;
  const id = await runGoal(here, agent, ...DONE, "--max-turns", "2");
  const { get } = await serve(here);

  const { files, gap } = await get(`goals/${id}/turns/1/diff`);
  expect(files.map(({ path, note }) => [path, note])).toEqual([
    ["blob", "new, binary"],
    ["crlf.txt", ""],
    ["empty", "new"],
    ["long.txt", "new, 2,000 lines not shown"],
    ["run.sh", "mode 100755"],
    ['新 "name".txt', "was old.txt"],
  ]);
  expect(files[1].rows.slice(1, 3)).toEqual([
    ["-", 2, null, "-- b"],
    ["+", null, 2, "++ ⟨U+202E⟩b"],
  ]);
  expect(files[3].added).toBe(5000);
  expect(gap).toContain(`goal diff 1 --id ${id}`);
  const huge = await get(`goals/${id}/turns/2/diff`);
  expect(huge.files[0]).toMatchObject({ path: "10.txt", added: 100_000 });
  expect(huge.files.at(-1).note).toBe("the diff is cut here");
  expect(huge.files.flatMap(({ rows }) => rows)).toHaveLength(20_000);
  expect(huge.gap).toContain("too long");
});

test("the saved report goes to standard output or a file, and keeps a hidden check to itself", async () => {
  const here = project({ "notes.md": "mine\n" });
  const file = join(here.home, "GOAL.md");
  writeFileSync(file, '---\nchecks: [{ run: "echo held-$((6*7)); false", hidden: true }]\n---\nMake done.txt\n');
  await here.goal("follow", file, "--agent-cmd", `touch done.txt; ${CLAIM}`, "--max-turns", "1");
  const { id } = await here.status();
  const { get } = await serve(here);
  expect((await get(`goals/${id}/turns/1`)).checks[0].output).toContain("held-42");

  const { stdout } = await here.goal("report", "--html");
  expect(stdout).toMatch(/^<!doctype html>.*Make done\.txt.*<\/html>\n$/s);
  expect(stdout).not.toMatch(/held-(42|\$)/);
  expect((await here.goal("report", "--html", "night.html")).stdout).toBe("Wrote night.html\n");
  expect(here.read("night.html")).toContain("Make done.txt");
  for (const args of [["notes.md"], ["no/such/folder.html"], ["--json"]]) {
    expect((await here.goal("report", "--html", ...args)).code).toBe(2);
  }
  expect(here.read("notes.md")).toBe("mine\n");
});
