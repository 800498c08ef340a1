import type { IncomingHttpHeaders } from "node:http";
import type { Tokens } from "../../../src/goal/records.ts";

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

export interface OfferedTool {
  name: string;
  namespace?: string;
  description?: string;
  /** JSON Schema; absent for a tool that takes free text. */
  schema?: { properties?: Record<string, { type?: string }>; required?: string[] };
}

/** What a wire format reads from a request. */
export interface Conversation {
  model: string;
  stream: boolean;
  messages: Message[];
  tools: OfferedTool[];
}

export interface ModelRequest extends Conversation {
  wire: "responses" | "chat" | "messages" | "gemini";
  /** The text of every message. */
  text: string;
  /** The latest run of user messages. */
  prompt: string;
  /** The tool results since `prompt`, so their number is the step within the turn. */
  results: string[];
  /** The body as it was sent. */
  raw: string;
  headers: IncomingHttpHeaders;
  /** When it arrived and when it was answered, by `performance.now()`. */
  at: number;
  answeredAt: number | null;
  /** Null for an error, a hang, or a client that left first. */
  billed: Tokens | null;
}

export interface Reply {
  text?: string;
  /** Runs this command with whichever shell tool the request offers. */
  shell?: string;
  /** Calls the tool of this name, under whatever prefix the agent gave it. A string `input` is sent as it is. */
  tool?: string;
  input?: object | string;
  /** Laid over the bill. */
  usage?: Partial<Tokens>;
  error?: ModelError;
  /** Never answers. */
  hang?: boolean;
  /** Closes the connection with no answer. */
  drop?: boolean;
}

export interface ModelError {
  status: number;
  message: string;
  headers?: Record<string, string>;
  /** Laid over the body's `error` object, such as `code` or `type`. */
  fields?: object;
}

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface ToolCall {
  id: string;
  name: string;
  namespace?: string;
  input: object | string;
  freeText?: boolean;
}

export interface Answer {
  id: string;
  model: string;
  text: string;
  call: ToolCall | null;
  tokens: Tokens;
}

/** One provider's API. */
export interface Wire {
  name: ModelRequest["wire"];
  path: RegExp;
  // biome-ignore lint/suspicious/noExplicitAny: each wire knows the shape of its own bodies.
  read(body: any, path: string): Conversation;
  whole(answer: Answer): object;
  /** Server-sent events. One with a `type` is sent under that name. */
  events(answer: Answer): (object | string)[];
  error(error: ModelError): object;
}
