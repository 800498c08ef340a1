import type { Notice } from "../goal/records.ts";
import { findProgram } from "../process/program.ts";
import type { Command, Env } from "../process/types.ts";
import { bodyOf, escapeMarkup, titleOf } from "./text.ts";

const APPLE_SCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

export function desktopProblem(env: Env): string | null {
  if (process.platform === "darwin") return findProgram("osascript", env) ? null : "osascript is not on the PATH";
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) return "there is no display; use a webhook on a machine without one";
  return findProgram("notify-send", env) ? null : "notify-send is missing; run `sudo apt-get install libnotify-bin`";
}

export function desktopCommand(notice: Notice): Command {
  const [title, body] = [titleOf(notice), bodyOf(notice)];
  if (process.platform === "darwin") {
    return { run: ["osascript", ...APPLE_SCRIPT.flatMap((line) => ["-e", line]), "--", title, body], cwd: "/" };
  }
  // notify-send expands backslash escapes in the body, and the server then reads it as markup.
  const text = escapeMarkup(body).replaceAll("\\", "\\\\");
  return { run: ["notify-send", "--app-name=Goalpost", "--", title, text], cwd: "/" };
}
