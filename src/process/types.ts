import type { Env } from "../goal/env.ts";

export type { Env };

/** What a sandboxed process may touch, by absolute path. All else is read-only, and the most specific path wins. */
export interface Confinement {
  writable: string[];
  readOnly: string[];
  /** Neither readable nor writable. */
  hidden: string[];
}

export interface Command {
  /** A program and its arguments, or a line for `sh -c`. */
  run: readonly [string, ...string[]] | string;
  cwd: string;
  /** Laid over the scope's environment; undefined removes a variable. */
  env?: Env;
  /** Written to standard input, which is then closed unless `keepInputOpen` is set. */
  input?: string;
  keepInputOpen?: boolean;
  /** The chunk is valid only during the call: copy what you keep. */
  onStdout?(chunk: Buffer): void;
  onStderr?(chunk: Buffer): void;
  /** Aborting stops the child. */
  signal?: AbortSignal;
  /** Sent first on a stop; SIGKILL follows after a short grace. SIGTERM by default. */
  stopSignal?: NodeJS.Signals;
}

export interface Exit {
  /** 127 when the program was not found, null when a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  /** Settles once the child has ended and its output is read, even if a descendant holds the pipes. Never rejects. */
  readonly exited: Promise<Exit>;
  write(text: string): void;
  closeInput(): void;
  stop(): Promise<Exit>;
  /**
   * Spares this child, and the descendants that it has now, from `sweep`: for an agent kept alive between turns.
   * Each sweep first waits for `beforeSweep`, which must not reject or hang.
   */
  keep(beforeSweep?: () => Promise<unknown>): void;
}

/** A set of processes that Goalpost started, with all their descendants. */
export interface Scope {
  readonly env: Env;
  readonly confinement: Confinement | null;
  start(command: Command): Child;
  /** Ends every process but the kept ones. */
  sweep(): Promise<void>;
  /** Ends every process. */
  close(): Promise<void>;
  /** How many processes are alive, kept ones aside, and the processor time that all have used. */
  census(): Promise<{ alive: number; cpuMs: number }>;
}
