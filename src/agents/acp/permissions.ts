import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type {
  PermissionOption,
  ReadTextFileRequest,
  RequestPermissionResponse,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { contains, mayRead, realPath } from "../../process/sandbox/rules.ts";
import type { TurnRequest } from "../agent.ts";

const READING_KINDS = ["read", "search", "think", "fetch"];
const MAX_FILE_BYTES = 8 * 1024 * 1024;

export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

export function hasReadingKind({ kind }: ToolCallUpdate): boolean {
  return READING_KINDS.includes(kind ?? "other");
}

/** Answers for this once wherever it can: "always" may be saved in the user's own settings. */
export function answerPermission(options: PermissionOption[], allowed: boolean): RequestPermissionResponse {
  const kinds = allowed ? ["allow_once", "allow_always"] : ["reject_once"];
  const [option] = kinds.flatMap((kind) => options.filter((offered) => offered.kind === kind));
  return option ? { outcome: { outcome: "selected", optionId: option.optionId } } : CANCELLED;
}

/** Goalpost itself is not confined, so it reads only files of the workspace that the sandbox would show. */
export function readForAgent({ cwd, scope }: TurnRequest, { path, line, limit }: ReadTextFileRequest): string {
  const file = realPath(resolve(cwd, path));
  if (!contains(realPath(cwd), file) || !mayRead(scope.confinement, file)) throw new Error(`${path} is off limits.`);
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${path} is not a file of at most 8 MB.`);
  const first = Math.max(line ?? 1, 1) - 1;
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.slice(first, limit ? first + limit : undefined).join("\n");
}
