import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isAlive } from "../process/support.ts";
import { GOAL, until } from "../support/goal.ts";
import { scripted } from "./support.ts";

const AGENT = `
  [ "$GOAL_ROLE" = side ] && { echo "旁边的回答"; exit; }
  cat > "prompt-$GOAL_TURN"; printf '\\033]2;TITLE\\007\\033[41m第 %s 轮\\n' "$GOAL_TURN"; gate "go-$GOAL_TURN"`;

/** An 80×24 shell in a tmux server of the test's own. */
async function shellIn(place) {
  const options = { cwd: place.dir, env: place.env, encoding: "utf8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(place.home, "tmux"), ...args], options);
  tmux("new-session", "-d", "-x", "80", "-y", "24", "bash --norc --noprofile");
  tmux("new-window", "-d", "sh");
  onTestFinished(() => void tmux("kill-server"));
  const screen = (...flags) => tmux("capture-pane", "-p", ...flags);
  const shell = {
    tmux,
    screen,
    keys: (...keys) => tmux("send-keys", ...keys),
    enter: (line) => tmux("send-keys", "-l", `${line}\r`),
    shows: (pattern) => until(() => pattern.test(screen())).catch(() => expect(screen()).toMatch(pattern)),
    modes: () => tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{wrap_flag}").trim(),
    pid: () => Number(place.readHome("pid")),
    async open(prefix = "") {
      shell.enter(`clear; ${prefix} sh -c 'echo $$ > ~/pid; exec node "${GOAL}"'; echo "exit $?"`);
      await shell.shows(/Ctrl\+D leave/);
    },
    async expectRestored() {
      await shell.shows(/ready>\s*$/);
      expect(shell.modes()).toBe("0 0 1 1");
      const tty = tmux("display", "-p", "#{pane_tty}").trim();
      shell.enter(`clear; [ "$(stty -g)" = "$before" ] && echo "same $(tty)"`);
      await shell.shows(new RegExp(`same ${tty}`));
    },
  };
  shell.enter("PS1='ready> '; before=$(stty -g)");
  return shell;
}

test("a session in a real terminal", async () => {
  const place = scripted(AGENT);
  const shell = await shellIn(place);
  await shell.open(`NO_COLOR=1 EDITOR='sh -c "echo Editing; head -n 1 > \\$0"'`);
  shell.enter(`/goal 把请求改成标准接口 ${place.typedFlags}`);
  await shell.shows(/│ 把请求改成标准接口 +│[\s\S]*│ 第 1 轮/);
  expect(shell.screen("-e")).not.toMatch(/\[[349]\dm/);
  expect(shell.tmux("display", "-p", "#{pane_title}")).not.toContain("TITLE");

  shell.tmux("resize-window", "-x", "100", "-y", "30");
  await shell.shows(/^╰─{98}╯$/m);
  shell.tmux("resize-window", "-x", "80", "-y", "24");
  await shell.shows(/^╰─{78}╯$/m);

  shell.keys("-l", "请用中文");
  await shell.shows(/› 请用中文/);
  place.release("go-1");
  await shell.shows(/You are typing/);
  shell.keys("Enter");
  await shell.shows(/第 2 轮/);
  expect(place.read("prompt-2")).toContain("请用中文");

  shell.enter("/side 怎么样？");
  await shell.shows(/旁边的回答/);
  shell.keys("Escape");
  await shell.shows(/Turn 2 ·/);
  expect(shell.screen()).not.toContain("旁边的回答");

  shell.enter("/goal edit");
  await shell.shows(/Editing/);
  expect(shell.modes()).toBe("0 0 1 1");
  shell.enter("An edited objective");
  await shell.shows(/│ An edited objective/);

  shell.keys("C-c");
  await shell.shows(/■ paused[\s\S]*\/ commands/);
  shell.enter("/goal resume");
  await shell.shows(/第 3 轮[\s\S]*\/ commands/);
  shell.keys("C-d");
  await shell.shows(/in the background\?/);
  shell.keys("k");
  await shell.shows(/is active[\s\S]*exit 0/);
  await shell.expectRestored();
  expect(await place.status()).toMatchObject({ status: "active", running: true });
});

test("Ctrl+Z and SIGTERM give the terminal back, and closing it ends only the view", async () => {
  const place = scripted(AGENT);
  await place.run("Wait", "--detach");
  const shell = await shellIn(place);
  await shell.open();
  shell.keys("C-z");
  await shell.shows(/Stopped/);
  await shell.expectRestored();
  shell.enter("fg");
  await shell.shows(/● active[\s\S]*Ctrl\+D leave/);
  shell.keys("-l", "still here");
  await shell.shows(/› still here/);
  process.kill(shell.pid(), "SIGTERM");
  await shell.expectRestored();

  await shell.open();
  shell.tmux("kill-pane");
  await until(() => !isAlive(shell.pid()));
  expect(await place.status()).toMatchObject({ status: "active", running: true });
});
