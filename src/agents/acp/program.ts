import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Failure } from "../../goal/records.ts";
import type { Env } from "../../process/types.ts";
import type { UsageEvent } from "../agent.ts";

export interface AcpCommand {
  run: readonly [string, ...string[]];
  env?: Env;
}

/** A program that speaks the Agent Client Protocol, with whatever is known of it beyond the protocol. */
export interface AcpProgram {
  name: string;
  /** How to install it, and how to log in. */
  install: string;
  login: string;
  /** Chosen among the session's options. */
  model?: string | null;
  command(readOnly: boolean, env: Env): AcpCommand;
  /** It has no tool to read a file unless the client offers one. */
  readsThroughClient?: boolean;
  /** It calls the model when a background job ends, so its session is closed before its jobs are ended. */
  wakesByItself?: boolean;
  /** Whether a call only reads, for a program that does not give its calls a kind. */
  onlyReads?(call: ToolCallUpdate): boolean;
  /** Tells the program's own notes from the model's words, where it sends both as messages. */
  noteIn?(text: string): Note | undefined;
  /** The protocol's usage figures mean something else in each program, so tokens are read from its own records. */
  openRecords?(sessionId: string, env: Env): Records | Promise<Records>;
}

export type Note = { kind: "warning" } | { kind: "failure"; failure: Failure };

/** What a program has written down about a session since it was opened. */
export interface Records {
  /** The entries that are new since the last call. */
  read(): RecordEntry[];
  /** How many prompts have ended in what was read, for records that are written late. */
  promptsEnded?(): number;
  close?(): void;
}

export type RecordEntry = UsageEvent | { type: "failure"; failure: Failure };
