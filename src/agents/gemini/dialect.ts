import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { AcpCommand } from "../acp/program.ts";

/** Sends a request to the program. */
export type Ask = (method: string, params: object) => Promise<unknown>;

/** How Gemini CLI and Qwen Code differ. */
export interface Dialect extends AcpCommand {
  mcpServers: object[];
  /** On a spent quota the program turns to another model or gives up, rather than wait. */
  fallsBack: boolean;
  extensions?: Extensions;
}

/** What a program adds to the protocol. */
export interface Extensions {
  /** Copies a conversation that is loaded, and gives the copy's id. */
  fork(ask: Ask, sessionId: string): Promise<string>;
  /** Settles once all that the prompt started is over too. */
  follow<T>(ask: Ask, sessionId: string, prompt: Promise<T>): Promise<T>;
  /** Hears a method outside the protocol, and gives the result if it has one. */
  hear(method: string): object | undefined;
  /** The update in the protocol's own terms, or null for one to pass over. */
  translate(update: SessionUpdate): SessionUpdate | null;
}
