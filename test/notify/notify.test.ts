import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { notifierProblem, notify } from "../../src/notify/notify.ts";
import { isAlive, pidIn } from "../process/support.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";
import { noticeOf, withProgram } from "./support.ts";

const command = (line) => ({ kind: "command", command: line });

test("a command gets the notice as JSON on standard input, where the agent's words stay text", async () => {
  const notice = noticeOf('$(touch a) `touch b` "; touch c\n目');

  expect(await notify(notice, [command("cat >got")], { env: cleanEnv() })).toEqual([]);
  expect(readdirSync(notice.workspace)).toEqual(["got"]);
  expect(JSON.parse(readFileSync(`${notice.workspace}/got`, "utf8"))).toEqual(notice);
});

test("a command runs even if the workspace has gone", async () => {
  expect(await notify(noticeOf("Hi", `${scratchDir()}/gone`), [command("true")], { env: cleanEnv() })).toEqual([]);
});

test("a target that fails is reported, and the others are still told", async () => {
  const bell = vi.fn();
  const targets = [command("echo no such room >&2; exit 2"), { kind: "bell" }];

  const failures = await notify(noticeOf("Hi"), targets, { env: cleanEnv(), bell });
  expect(failures).toEqual(["The notify command failed: it exited with code 2 (no such room)."]);
  expect(bell).toHaveBeenCalledOnce();
});

test("a command that hangs is ended with all that it started", async () => {
  const notice = noticeOf("Hi");

  const failures = await notify(notice, [command("sleep 600 & echo $! >pid; wait")], {
    env: cleanEnv(),
    deadlineMs: 2000,
  });
  expect(failures).toEqual(["The notify command failed: it did not finish within 2 s."]);
  expect(isAlive(await pidIn(notice.workspace, "pid"))).toBe(false);
});

test.runIf(process.platform === "linux")(
  "the desktop gets the agent's words as neither options nor markup",
  async () => {
    const env = { ...withProgram("notify-send", `printf '%s\\0' "$@" >"$OUT"`), DISPLAY: "stand-in" };

    expect(await notify(noticeOf("--help <b>\x1b[31m\\n"), [{ kind: "desktop" }], { env })).toEqual([]);
    const [, separator, title, body] = readFileSync(env.OUT, "utf8").split("\0");
    expect([separator, title, body.split("\n")[0]]).toEqual([
      "--",
      "The agent has a question",
      "--help &lt;b&gt;\\\\n",
    ]);
  },
);

test("a machine with no desktop is no failure, but one with no voice is", async () => {
  const env = { PATH: scratchDir() };

  expect(await notify(noticeOf("Hi"), [{ kind: "desktop" }, { kind: "speak" }], { env })).toEqual([
    expect.stringMatching(/^Speech failed: /),
  ]);
  expect(await notifierProblem({ kind: "desktop" }, env)).toMatch(/^The desktop notification cannot work: /);
});

test("a command is checked without being run", async () => {
  const dir = scratchDir();

  expect(await notifierProblem(command(`touch ${dir}/ran`), cleanEnv())).toBeNull();
  expect(readdirSync(dir)).toEqual([]);
  expect(await notifierProblem(command("echo 'open"), cleanEnv())).toMatch(/^The notify command cannot work: /);
});
