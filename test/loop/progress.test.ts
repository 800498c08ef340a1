import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, isAlive, scripted } from "../support/agent.ts";
import { project, until } from "../support/goal.ts";
import { CLAIMED, scriptedClock, storedGoal } from "../support/library.ts";

const DONE = ["--check", "test -f done"];

test.each([
  ["row 11: only talks", "echo 'Still waiting.'", 3],
  ["row 12: only appends to its notes", "echo $N >> progress.txt", 3],
  ["row 12: flips between two versions", "echo $((N % 2)) > file", 4],
])("%s: stalled", async (_, does, turns) => {
  const p = project({ file: "0\n" });
  const agent = scripted(does);
  expect((await p.goal("run", "Make it", ...DONE, ...agent.flags)).code).toBe(3);
  expect(await p.status()).toMatchObject({ status: "blocked", reason: "stalled", turns });
  expect(agent.prompt(turns)).toContain("no progress");
});

test("row 20: a task of many turns goes on, and a repeated failure redirects the agent", async () => {
  const agent = scripted(...Array(6).fill("echo $N > file; echo Tried $N"), `touch done; ${CLAIM}`);
  expect((await project().goal("run", "Make it", ...DONE, ...agent.flags)).code).toBe(0);
  expect(agent.prompt(5)).toMatch(/same failure.*another route.*Tried 4/s);
});

test("row 20: a silent build that is at work outlives the idle timeout", async () => {
  const build = 'node -e "for (const end = Date.now() + 5000; Date.now() < end; );"';
  const p = project();
  await p.goal("run", "Make it", ...DONE, "--idle-timeout", "2s", ...scripted(`${build}; touch done; ${CLAIM}`).flags);
  expect(await p.status()).toMatchObject({ status: "complete", turns: 1 });
});

test("a stuck agent hands over to the next, with a brief", async () => {
  const [first, second] = [scripted("echo 'I tried X'"), scripted(`touch done; ${CLAIM}`)];
  const p = project();
  const config = `[agents.first]\ncommand = "${first.command}"\n[agents.second]\ncommand = "${second.command}"`;
  const env = { XDG_CONFIG_HOME: p.dir };
  p.write({ "goalpost/config.toml": config });
  expect((await p.start(["run", "Make it", ...DONE, "--agent", "first,second"], { env }).done).code).toBe(0);
  expect([first.calls(), second.prompt(1)]).toEqual([1, expect.stringContaining("I tried X")]);
});

test("row 13: waiting calls no model and is no stall; --every spaces the turns", async () => {
  const clock = scriptedClock();
  const times = [];
  const agent = ({ dir, number }) => {
    times.push(clock.now());
    if (number <= 4) return "<wait>10m</wait>";
    writeFileSync(join(dir, number === 5 ? "a" : "done"), "");
    return number === 5 ? "" : CLAIMED;
  };
  const { goal } = await storedGoal({ agent, clock, every: "2m" });
  expect(await goal.run()).toMatchObject({ status: "complete", turns: 6 });
  expect(times.slice(1).map((time, index) => (time - times[index]) / 60_000)).toEqual([10, 10, 10, 10, 2]);
});

test("a background job lives through a wait, and what it writes is the agent's work", async () => {
  const job = '(sleep 0.5; touch done; exec sleep 60) > /dev/null 2>&1 & echo $! > "$OUT/job"';
  const agent = scripted(`${job}; echo '<wait>1h</wait>'`, CLAIM);
  const p = project();
  const run = p.start(["run", "Make it", ...DONE, ...agent.flags]);
  await until(() => p.has("done") && run.output.stdout.includes("Sleeping"));
  await p.goal("say", "The build is over");
  expect((await run.done).code).toBe(0);
  expect([p.git("ls-files"), isAlive(agent.wrote("job"))]).toEqual(["done", false]);
});

test("row 22: a question calls the user at once, gets one more turn, then blocks until it is answered", async () => {
  const agent = scripted("echo '<ask>Please touch the YubiKey</ask>'", "true", `touch done; ${CLAIM}`);
  const p = project();
  const notifiers = ["--notify-cmd", `cat >> ${agent.out}/notices`, "--notify-cmd", "exit 1"];
  expect((await p.goal("run", "Make it", ...DONE, ...notifiers, ...agent.flags)).code).toBe(3);
  expect(await p.status()).toMatchObject({ reason: "question", turns: 2, question: "Please touch the YubiKey" });

  await p.goal("say", "Touched");
  expect((await p.goal("resume")).code).toBe(0);
  expect(agent.prompt(3)).toContain("The user says: Touched");
  const notices = agent
    .wrote("notices")
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(notices.map(({ event }) => event).sort()).toEqual(["blocked", "complete", "question"]);
  expect(notices[0].message).toContain("YubiKey");
});

test("the ask_user tool is answered in mid-turn", async () => {
  let answer;
  const { goal } = await storedGoal({
    async agent({ tools, dir }) {
      answer = await tools.find(({ name }) => name === "ask_user").call({ question: "Which key?" });
      writeFileSync(join(dir, "done"), "");
      return tools.find(({ name }) => name === "update_goal").call({ status: "complete" });
    },
  });
  const run = goal.run();
  await until(() => goal.status().question === "Which key?");
  await goal.say("The blue one");
  expect(await run).toMatchObject({ status: "complete", turns: 1 });
  expect(answer).toContain("The blue one");
});

test("the next turn waits while the user types, though not for ever", async () => {
  const clock = scriptedClock();
  const start = clock.now();
  let began;
  const agent = () => {
    began ??= clock.now();
    return "";
  };
  const { goal } = await storedGoal({ agent, clock });
  await goal.typing(true);
  await goal.run();
  expect(began - start).toBe(30_000);
});
