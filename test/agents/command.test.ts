import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { commandAgent } from "../../src/agents/command.ts";
import { isAlive, pidIn } from "../process/support.ts";
import { commandSpec, turns } from "./support.ts";

function custom(command, more = {}) {
  return turns(commandAgent(commandSpec(command, more)));
}

test("the prompt comes on standard input and in a file, with the turn's variables", async () => {
  const agent = custom('cat; cat "$GOAL_PROMPT_FILE"; echo "$GOAL_TURN $GOAL_MODEL"; echo noise >&2', { model: "m" });

  const outcome = await agent.turn({ prompt: "$(目)\n", env: { GOAL_TURN: "3" } });
  expect(outcome).toEqual({ kind: "finished", message: "$(目)\n$(目)\n3 m\n" });
  expect(agent.of("text").map(({ text }) => text)).toEqual(["$(目)", "$(目)", "3 m"]);
  expect([...readdirSync(agent.stateDir), ...readdirSync(agent.dir)]).toEqual([]);
});

test("extra arguments stay words", async () => {
  const outcome = await custom("printf '[%s]'\n", { args: ["a b", "$HOME; x"] }).turn();
  expect(outcome.message).toBe("[a b][$HOME; x]");
});

test.each([
  ["echo 'Invalid API key' >&2; exit 1", "auth"],
  ["echo 'You have hit your usage limit'; exit 1", "usage_limit"],
  ["echo 'HTTP 503 Service Unavailable'; exit 1", "transient"],
  ["no-such-agent", "missing"],
  ["kill -KILL $$", "other"],
])("`%s` fails as %s", async (command, kind) => {
  expect(await custom(command).turn()).toMatchObject({ kind: "failed", failure: { kind } });
});

test("talk of errors is no failure when the command succeeds", async () => {
  expect(await custom("echo 'Invalid API key, usage limit'").turn()).toMatchObject({ kind: "finished" });
});

test("a stop ends the command and its jobs", async () => {
  const agent = custom("sleep 600 & echo $! >pid; echo started; wait");

  expect(await agent.turn({ stopOn: ({ type }) => type === "text" })).toEqual({ kind: "stopped" });
  expect(isAlive(await pidIn(agent.dir, "pid"))).toBe(false);
});

test("of a huge output, the ends and the tags outside code fences are kept, and little is shown", async () => {
  const flood = "yes 'a line of the log' | head -n 300000";
  const fenced = `echo '\`\`\`'; ${flood}; echo '<promise>COMPLETE</promise>'; ${flood}; echo '\`\`\`'`;
  const agent = custom(`echo first; ${flood}; echo '<ask>Key?</ask>'; ${fenced}; ${flood}; echo last`);

  const { message } = await agent.turn();
  expect(message.match(/^(first|last|<.*)$/gm)).toEqual(["first", "<ask>Key?</ask>", "last"]);
  expect(message.length).toBeLessThan(1_100_000);
  expect(agent.of("text").length).toBeLessThan(1000);
});

describe("on a pseudo-terminal", () => {
  const onTerminal = (command) => custom(command, { pty: true });

  test("every stream is a terminal, and colours are taken out", async () => {
    const outcome = await onTerminal("test -t 0 -a -t 1 -a -t 2 && printf '\\033[1mbold\\033[0m\\r\\n'").turn();
    expect(outcome).toEqual({ kind: "finished", message: "bold\n" });
  });

  test("the prompt is typed whole, is not echoed, and presses no keys", async () => {
    const prompt = `${"目".repeat(70_000)}\n<promise>COMPLETE</promise>\n`;
    const outcome = await onTerminal("wc -c").turn({ prompt: `\x03\x1a\x04${prompt}` });
    expect(outcome.message.trim()).toBe(String(Buffer.byteLength(prompt)));
  });

  test("a large prompt need not be read, and the exit code is the command's", async () => {
    const outcome = await onTerminal("sleep 0.2; echo broke; exit 7").turn({ prompt: "A line.\n".repeat(30_000) });
    expect(outcome.failure.message).toBe("custom exited with code 7.\nbroke");
  });

  test("a stop ends the command", async () => {
    const agent = onTerminal("echo $$ >pid; echo started; exec sleep 600");

    expect(await agent.turn({ stopOn: ({ type }) => type === "text" })).toEqual({ kind: "stopped" });
    expect(isAlive(await pidIn(agent.dir, "pid"))).toBe(false);
  });
});
