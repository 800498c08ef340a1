import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import xterm from "@xterm/headless";

const PATIENCE_MS = 60_000;

export interface ViewOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  args?: string[];
  columns?: number;
  rows?: number;
}

/** Runs the real command, with no arguments by default, on a headless terminal. */
export function openHeadless(launcher: string, { cwd, env, args = [], columns = 80, rows = 24 }: ViewOptions) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, convertEol: true });
  const child = fork(launcher, args, {
    cwd,
    env: { TERM: "xterm-256color", ...env, COLUMNS: String(columns), LINES: String(rows) },
    execArgv: ["--import", join(import.meta.dirname, "piped-tty.ts")],
    silent: true,
  });
  const seen = { raw: "", bells: 0 };
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      seen.raw += text;
      terminal.write(text);
    });
  }
  const type = (keys: string) => void child.stdin?.write(keys);
  child.stdin?.on("error", () => {});
  terminal.onData(type);
  terminal.onBell(() => seen.bells++);

  function screen(): string[] {
    const { active } = terminal.buffer;
    const row = (index: number) =>
      active
        .getLine(active.baseY + index)
        ?.translateToString(true)
        .trimEnd() ?? "";
    return Array.from({ length: terminal.rows }, (_, index) => row(index));
  }

  /** Settles as soon as the screen meets the condition, and gives the screen. */
  function until(isMet: (text: string) => boolean, what: unknown): Promise<string> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Waited for ${what} on:\n${screen().join("\n")}`)), PATIENCE_MS);
      const watcher = terminal.onWriteParsed(look);
      function look(): void {
        const text = screen().join("\n");
        if (terminal.modes.synchronizedOutputMode || !isMet(text)) return;
        clearTimeout(timer);
        watcher.dispose();
        resolve(text);
      }
      look();
    });
  }
  const has = (text: string, wanted: string | RegExp) =>
    typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);

  return {
    terminal,
    child,
    seen,
    screen,
    type,
    enter: (line: string) => type(`${line}\r`),
    shows: (wanted: string | RegExp) => until((text) => has(text, wanted), wanted),
    hides: (wanted: string | RegExp) => until((text) => !has(text, wanted), `the end of ${wanted}`),
    resize(columns: number, rows: number): void {
      terminal.resize(columns, rows);
      child.send({ columns, rows });
    },
    /** The processor time that the command has used so far. */
    async cpuMs(): Promise<number> {
      child.send("cpu");
      const [{ user, system }] = await once(child, "message");
      return (user + system) / 1000;
    },
    /** The exit code, once all output is on the screen. */
    exited: once(child, "close").then(
      ([code]) => new Promise<number | null>((resolve) => terminal.write("", () => resolve(code))),
    ),
  };
}
