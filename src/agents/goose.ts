import { join } from "node:path";
import { xdgHome } from "../process/sandbox/places.ts";
import type { Env } from "../process/types.ts";
import { programAgent } from "./acp/agent.ts";
import type { Note, RecordEntry, Records } from "./acp/program.ts";
import type { Adapter } from "./agent.ts";
import { classifyText } from "./failures.ts";

const INSTALL = "npm install -g @aaif/goose-acp";
const READING_TOOLS = ["read", "tree", "analyze", "read_image", "todo__todo_write"];

/** Goose reports a provider's error as a message, and ends its turn as usual. */
const ERROR = /^Ran into this error(?: trying to compact)?: (.*)\.\n\nPlease [^\n]*$/s;
const OVERFLOW = "Unable to continue: Context limit still exceeded after compaction.";
const NO_CREDIT = /^Please [^\n]*credits[^\n]*, then resend your message to continue\./;

const NEW_USAGE = `
  SELECT ledger.id, session_id, model, is_compaction,
    coalesce(ledger.input_tokens, 0) AS input, coalesce(ledger.output_tokens, 0) AS output,
    coalesce(ledger.cache_read_tokens, 0) AS cached, coalesce(ledger.cache_write_tokens, 0) AS cacheWrite
  FROM usage_ledger AS ledger JOIN sessions ON sessions.id = session_id
  WHERE ledger.id > :after AND :session IN (session_id, parent_session_id) ORDER BY ledger.id`;

type Row = Record<"id" | "is_compaction" | "input" | "output" | "cached" | "cacheWrite", number> & {
  session_id: string;
  model: string | null;
};

export const goose: Adapter = {
  program: "goose",
  install: INSTALL,
  statePaths: (env) => Object.values(folders(env)),
  settings: (env) => ({
    folder: folders(env).config,
    always: ["skills", "recipes"],
    ifPresent: ["config.yaml", ".goosehints", "permission.yaml", "custom_providers", "prompts", "agents", "memory"],
  }),
  create: ({ name, model, args }) =>
    programAgent({
      name,
      install: INSTALL,
      login: "Run `goose configure`, or set the provider's API key.",
      command: (readOnly) => ({
        run: ["goose", "acp", ...args],
        env: {
          ...(model && { GOOSE_MODEL: model }),
          GOOSE_MODE: readOnly ? "approve" : "auto",
          // The requests for these two are in no ledger.
          GOOSE_DISABLE_SESSION_NAMING: "true",
          GOOSE_TOOL_PAIR_SUMMARIZATION: "false",
          // It would sleep, without a word, for as long as the provider says.
          GOOSE_PROVIDER_SKIP_BACKOFF: "true",
        },
      }),
      readsThroughClient: true,
      onlyReads: ({ _meta }) =>
        READING_TOOLS.includes((_meta?.goose as { toolCall?: { toolName: string } })?.toolCall?.toolName ?? ""),
      noteIn,
      openRecords,
    }),
};

function folders(env: Env) {
  const root = env.GOOSE_PATH_ROOT;
  const folder = (kind: "CONFIG" | "DATA" | "STATE") =>
    root ? join(root, kind.toLowerCase()) : join(xdgHome(env, kind), "goose");
  return { config: folder("CONFIG"), data: folder("DATA"), state: folder("STATE") };
}

function noteIn(message: string): Note | undefined {
  if (message.startsWith(OVERFLOW)) return { kind: "failure", failure: { kind: "context", message } };
  if (NO_CREDIT.test(message)) return { kind: "failure", failure: { kind: "usage_limit", message } };
  const error = ERROR.exec(message)?.[1];
  return error === undefined ? undefined : { kind: "failure", failure: classifyText(error) };
}

/** Its database has a row for each request, with those of subagents and of compaction. */
async function openRecords(session: string, env: Env): Promise<Records> {
  const { DatabaseSync } = await import("node:sqlite");
  const database = new DatabaseSync(join(folders(env).data, "sessions/sessions.db"), { readOnly: true, timeout: 1000 });
  const newUsage = database.prepare(NEW_USAGE);
  let after = Number(database.prepare("SELECT max(id) AS id FROM usage_ledger").get()?.id);
  return {
    read() {
      const rows = newUsage.all({ after, session }) as Row[];
      after = rows.at(-1)?.id ?? after;
      return rows.map(
        ({ input, cached, cacheWrite, output, ...row }): RecordEntry => ({
          type: "usage",
          tokens: { input: input - cached - cacheWrite, cached, cacheWrite, output },
          model: row.model,
          subagent: row.session_id !== session,
          aggregate: row.is_compaction === 1,
        }),
      );
    },
    close: () => database.close(),
  };
}
