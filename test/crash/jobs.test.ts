import { expect, test } from "vitest";
import { CLAIM, isAlive, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

const RUN = ["run", "Make it", "--check", "test -f done"];
const WAIT = "echo '<wait>1s</wait>'";
const job = (script) => `(${script}) > /dev/null 2>&1 & echo $! > "$OUT/pid"`;

test("a job that outlasts a wait is still there for the next turn, and what it writes is that turn's", async () => {
  const build = job(`until test -f "$OUT/go"; do sleep 0.05; done; echo x > locked; touch done; sleep 600`);
  const finish = `touch "$OUT/go"; for try in $(seq 100); do test -f done || sleep 0.1; done; ${CLAIM}`;
  const agent = scripted(`${build}; ${WAIT}`, WAIT, finish);
  const p = project({ locked: "fixed" });
  expect((await p.goal(...RUN, "--protect", "locked", "--max-turns", "3", ...agent.flags)).code).toBe(0);
  expect([p.read("locked"), p.git("ls-files"), isAlive(agent.wrote("pid"))]).toEqual(["fixed", "done\nlocked", false]);
});

test("when the goal stops after a wait, a job's last writes do not pass for the user's", async () => {
  const agent = scripted(`rm old; ${job("while :; do echo x >> locked; sleep 0.01; done")}; ${WAIT}`);
  const p = project({ locked: "fixed", old: "" });
  expect((await p.goal(...RUN, "--protect", "locked", "--pause-on", "delete-file", ...agent.flags)).code).toBe(3);
  expect([p.read("locked"), isAlive(agent.wrote("pid"))]).toEqual(["fixed", false]);
});
