import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../support/scratch.ts";
import { CLAIM, CTRL_U, CTRL_Y, DOWN, ESC, PAGE_UP, scripted, UP } from "./support.ts";

const CHINESE = "把所有的网络请求都改成使用标准接口，并且保持导出的类型签名不变。".repeat(4);

/** The panel's right edge is in the last column of every one of its rows, as the terminal counts columns. */
function expectWholeFrame({ terminal, screen }) {
  const height = screen().findIndex((row) => row.startsWith("╰")) + 1;
  const edge = Array.from({ length: height }, (_, row) =>
    terminal.buffer.active
      .getLine(row)
      .getCell(terminal.cols - 1)
      .getChars(),
  );
  expect(edge.join("")).toMatch(/^╮│+╯$/);
  expect(screen().at(-1)).toContain("/ commands");
}

test("Chinese text keeps the frame whole at 80×24 and after each resize", async () => {
  const place = scripted(`echo "${CHINESE}结束"; gate finish`);
  await place.run(CHINESE, "--detach", "--check", "true # 检查");
  const view = await place.open();
  expect(await view.shows("结束")).toMatch(/▸ 把所有.*… \((just now|\w+ ago)\)/);
  expectWholeFrame(view);
  for (const [columns, rows] of [
    [131, 40],
    [41, 18],
    [80, 24],
  ]) {
    view.resize(columns, rows);
    await view.shows(new RegExp(`^╰─{${columns - 2}}╯$[\\s\\S]*^─{${columns}}\\n / commands.*(?![\\s\\S])`, "m"));
    expectWholeFrame(view);
    expect(view.screen().join("\n")).toContain("束");
  }
  view.resize(3, 2);
  await view.cpuMs();
  view.resize(90, 24);
  await view.shows(/^╰─{88}╯$/m);
});

test("there is colour, but none under NO_COLOR", async () => {
  const place = scripted(CLAIM);
  await place.run("Finish");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it looks for escape sequences
  const COLOUR = /\x1b\[(\d+;)*[349]\d[;m]/;
  expect((await place.open()).seen.raw).toMatch(COLOUR);
  const view = await place.open({ env: { NO_COLOR: "1" } });
  view.type("/");
  await view.shows("→ /goal");
  view.enter("help");
  await view.shows("Esc back");
  expect(view.seen.raw).not.toMatch(COLOUR);
});

test("escape sequences in output, objectives, answers and file names never reach the terminal", async () => {
  const escapes = "\x1b]0;TITLE\x07\x1b[?1000h\x1b[45m\x1bc\u009b45m\u202e";
  const place = scripted(`cat odd.txt; cp odd.txt "file-$(cat odd.txt)"; echo "<ask>$(cat odd.txt)</ask>"`, {
    "odd.txt": `before${escapes}after\n`,
    "file-plain.txt": "",
  });
  await place.run(`Objective ${escapes} end`, "--check", `false # ${escapes}`);
  const view = await place.open({ rows: 60 });
  await view.shows(/Changed file-before.*after/);
  for (const [line, result] of [
    ["/diff", /\+before.*after/],
    ["/goal", "In /"],
    ["/report", "## Checks"],
    ["/side Why?", /Why\?\s+│ before/],
    ["/undo", "Put back"],
    ["/undo", "Took back the last"],
  ]) {
    view.enter(line);
    await view.shows(result);
  }
  view.type("see file-\t");
  await view.shows("› see file-plain.txt");
  view.type(`${CTRL_U}\x1b[200~pasted${escapes}text\x1b[201~`);
  await view.shows(/› pasted.*text/);
  for (const part of ["\x1b]0;TITLE", "\x1b[45m", "\x1bc", "\u009b", "\u202e"])
    expect(view.seen.raw).not.toContain(part);
  expect(view.seen.bells).toBe(0);
});

test.each([
  ["SIGTERM", 143],
  ["SIGHUP", 129],
  ["an exception", 1],
])("the terminal is restored after %s, and the goal goes on", async (cause, code) => {
  const place = scripted("echo Working; gate finish");
  await place.run("Wait", "--detach");
  const view = await place.open();
  const { terminal, child, seen } = view;
  expect(terminal.buffer.active.type).toBe("alternate");
  if (cause.startsWith("SIG")) child.kill(cause);
  else child.send("throw");
  expect(await view.exited).toBe(code);
  expect(terminal.buffer.active.type).toBe("normal");
  expect(terminal.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: "none", wraparoundMode: true });
  expect(seen.raw.lastIndexOf("\x1b[?25h")).toBeGreaterThan(seen.raw.lastIndexOf("\x1b[?25l"));
  expect(await place.status()).toMatchObject({ status: "active", running: true });
});

test("commands complete, earlier lines come back, and Esc closes a page", async () => {
  const view = await scripted("").open();
  view.type("/he");
  await view.shows("list commands and keys");
  view.type("\t");
  await view.hides("list commands and keys");
  view.enter("");
  await view.shows(/Help[\s\S]*\/goal follow FILE/);
  view.type(ESC);
  await view.hides("Help");
  view.type(UP);
  await view.shows("› /help");
  view.type(`${DOWN}/goal`);
  await view.shows("/goal clear");
  view.type(`${DOWN}${DOWN}\r`);
  await view.shows("› /goal pause");
});

test("a slip is named, and starts nothing", async () => {
  const place = scripted(CLAIM);
  const view = await place.open();
  for (const [line, error] of [
    ["/aprove", "Did you mean /approve?"],
    ["/goal pasue", "mean /goal pause?"],
    ["/goal Fix it --max-turn 3", "Did you mean --max-turns?"],
    ["/goal Fix it --max-turns many", /✗ --max-turns.*many/],
    ["/goal follow nowhere.md", "nowhere.md"],
    ["hello", "This folder has no goal. /goal OBJECTIVE starts one."],
  ]) {
    view.enter(line);
    await view.shows(error);
  }
  expect((await place.goal("list")).stdout).toContain("No goals yet");
});

test("with no sandbox, the view asks before it goes on", async () => {
  const bin = scratchDir();
  for (const name of ["git", "sh", "touch"])
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(bin, name));
  const place = scripted(CLAIM);
  const view = await place.open({ env: { PATH: bin } });
  view.enter(`/goal Finish it ${place.typedFlags} --sandbox`);
  await view.shows("Go on without a sandbox?");
  view.type("yn");
  await view.shows("--no-sandbox");
  expect((await place.goal("list")).stdout).toContain("No goals yet");
  view.type(`${UP}\r`);
  await view.shows("Go on without a sandbox?");
  view.type(CTRL_Y);
  await view.shows("✓ complete");
});

test("a wait counts down, and the activity scrolls", async () => {
  const place = scripted('seq 1 60 | sed "s/^/line /"; echo "<wait>50s</wait>"');
  await place.run("Wait", "--detach");
  const view = await place.open();
  const [, left] = /asked to wait: (\d+)s left/.exec(await view.shows(/asked to wait: \d+s left/));
  await view.hides(`${left}s left`);
  view.type(PAGE_UP);
  await view.shows(/line 45\n[\s\S]*for the latest/);
});

test("--id chooses the goal, and without a terminal there is only the status", async () => {
  const place = scripted(CLAIM);
  await place.run("The older goal");
  const { id } = await place.status();
  await place.run("The newer goal");
  await (await place.open({ args: ["--id", id] })).shows("│ The older goal");
  expect((await place.goal()).stdout).toMatch(/^The newer goal\n/);
  expect(await place.goal("view")).toMatchObject({ code: 2, stderr: expect.stringContaining("needs a terminal") });
});

test("a long objective and many checks leave room for the activity, with a failing check in sight", async () => {
  const place = scripted("echo Working; gate finish");
  const checks = Array.from({ length: 20 }, (_, index) => ["--check", `${index !== 17} # check number ${index}`]);
  await place.run(`${"A very long objective. ".repeat(20)}The end`, ...checks.flat(), "--detach");
  const view = await place.open();
  expect(await view.shows("Turn 1 ·")).toMatch(/│ ✗ false # check number 17 +│\n│ \/goal shows all 21 checks/);
  expectWholeFrame(view);
  view.enter("/goal");
  await view.shows(/The\s+(│ )?end[\s\S]*check number 0/);
});
