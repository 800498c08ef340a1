import type { Failure } from "../../goal/records.ts";
import { classifyHttp, classifyText } from "../failures.ts";
import type { Note } from "./plugin.ts";

export interface Message {
  id: string;
  sessionID: string;
  role: string;
  time: { created: number };
  modelID: string;
  providerID: string;
  /** True for a compaction. */
  summary?: unknown;
}

export interface Step {
  type: "step-finish";
  cost: number;
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export type Part = { id: string; messageID: string } & (
  | { type: "text"; text: string; time?: { end?: number } }
  | { type: "tool"; tool: string; state: { status: string; input: object; output?: string; error?: string } }
  | Step
);

export type Status = { type: "idle" | "busy" } | { type: "retry"; attempt: number; message: string; next: number };

export interface SessionError {
  name: string;
  data: { message?: string; statusCode?: number; responseHeaders?: Record<string, string>; responseBody?: string };
}

/** The part of the server's OpenAPI document (`opencode generate`) that matters here. */
export type Line =
  | Note
  | { type: "message.updated"; properties: { info: Message } }
  | { type: "message.part.updated"; properties: { part: Part } }
  | { type: "message.part.delta" }
  | { type: "permission.asked"; properties: { id: string } }
  | { type: "session.status"; properties: { sessionID: string; status: Status } }
  | { type: "session.error"; properties: { sessionID?: string; error?: SessionError } };

export function failureOf({ name, data }: SessionError): Failure {
  const message = data.message ?? name;
  if (name === "ContextOverflowError") return { kind: "context", message };
  if (name === "ProviderAuthError") return { kind: "auth", message };
  if (!data.statusCode) return classifyText(message);
  const { statusCode: status, responseHeaders: headers = {}, responseBody } = data;
  return { ...classifyHttp({ status, headers, message: responseBody || message }), message };
}
