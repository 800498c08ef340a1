import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { type JsonProgram, startJsonLines } from "../json-lines.ts";
import type { Resident } from "../resident.ts";
import { supportFile } from "../support-file.ts";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { Line } from "./events.ts";
import type { PromptOptions } from "./options.ts";
import { PLUGIN } from "./plugin.ts";
import { TurnReader } from "./turn.ts";

/** How long to wait for what OpenCode should report at once. */
const GRACE_MS = 3000;
const POLL_MS = 20;

/** These wait for a person. */
const WORK_TOOLS = { question: false, plan_enter: false, plan_exit: false };

/** Later rules win, also over the user's settings. OpenCode's own plan agent can still write through the shell. */
const READING_TOOLS = {
  "*": false,
  ...Object.fromEntries(["read", "grep", "glob", "external_directory", `${TOOL_SERVER}_*`].map((name) => [name, true])),
};

/** `opencode serve`, on loopback and behind a password. It takes orders over HTTP and reports through the plugin. */
export class Server implements Resident {
  readonly program: JsonProgram;
  readonly #options: PromptOptions;
  readonly #password = randomBytes(24).toString("hex");
  readonly #origin = Promise.withResolvers<string>();
  #active: { turn: TurnRequest; reader: TurnReader } | null = null;
  #pluginLoaded = false;
  #kept = false;

  constructor(options: PromptOptions, first: TurnRequest, tools: ToolServer | null) {
    this.#options = options;
    this.program = startJsonLines(first, {
      run: ["opencode", "serve", "--hostname", "127.0.0.1", "--port", "0", "--no-mdns"],
      env: {
        OPENCODE_CONFIG_CONTENT: configOf(first, tools),
        OPENCODE_SERVER_USERNAME: "goalpost",
        OPENCODE_SERVER_PASSWORD: this.#password,
        // The first would shut out the plugin, the second call the model between turns.
        OPENCODE_PURE: undefined,
        OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: "0",
      },
      keepInputOpen: true,
      onLine: (line) => this.#read(line as Line),
      onText: (line) => {
        const origin = /^opencode server listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
        if (origin) this.#origin.resolve(origin);
      },
    });
  }

  async run(turn: TurnRequest): Promise<TurnOutcome> {
    this.#active = null;
    const outcome = await Promise.race([this.#converse(turn), once(turn.signal, "abort").then(() => null)]);
    if (outcome?.kind !== "finished") await this.#settleAccounts();
    return outcome ?? { kind: "stopped" };
  }

  async #converse(turn: TurnRequest): Promise<TurnOutcome> {
    const session = await this.#open(turn);
    if (!session)
      return { kind: "failed", failure: { kind: "context", message: "OpenCode has lost the conversation." } };
    if (!turn.conversation?.fork) turn.emit({ type: "conversation", id: session });
    if (!(await soon(() => this.#pluginLoaded))) {
      throw new Error("OpenCode did not load Goalpost's plugin. Run `opencode upgrade`.");
    }
    const reader = new TurnReader(turn, session);
    this.#active = { turn, reader };
    const tools = isReadOnly(turn) ? READING_TOOLS : WORK_TOOLS;
    const parts = [{ type: "text", text: turn.prompt }];
    await this.#call(`/session/${session}/prompt_async`, { ...this.#options, tools, parts });
    return reader.outcome;
  }

  async #open({ conversation }: TurnRequest): Promise<string | undefined> {
    // With no title, OpenCode would ask the model for one and not report the tokens.
    if (!conversation) return (await this.#call("/session", { title: "Goalpost" }))?.id;
    const path = `/session/${encodeURIComponent(conversation.id)}`;
    return (await (conversation.fork ? this.#call(`${path}/fork`, {}) : this.#call(path)))?.id;
  }

  async #settleAccounts(): Promise<void> {
    if (!this.#active) return;
    const { turn, reader } = this.#active;
    await soon(() => !reader.meter.awaitsBill);
    this.#active = null;
    for (const usage of reader.meter.remainder()) turn.emit(usage);
  }

  /** Gives null for what is not there. */
  async #call(path: string, body?: object): Promise<{ id?: string } | null> {
    const response = await fetch(`${await this.#origin.promise}${path}`, {
      headers: { authorization: `Basic ${btoa(`goalpost:${this.#password}`)}`, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(`OpenCode answered ${response.status}: ${text.slice(0, 2000)}`);
    return JSON.parse(text || "{}");
  }

  #read(line: Line): void {
    const { turn, reader } = this.#active ?? {};
    reader?.read(line);
    if (line.type === "goalpost.ready") this.#pluginLoaded = true;
    if (line.type === "goalpost.request") {
      // Its MCP servers have started by now, and nothing of the model's has.
      if (!this.#kept) this.program.child.keep();
      this.#kept = true;
      const allowed = turn && !turn.signal.aborted && !reader?.over;
      this.program.child.write(`${JSON.stringify(allowed ? turn.env : null)}\n`);
    }
    // What the user's settings deny is never asked.
    if (line.type === "permission.asked") {
      this.#call(`/permission/${line.properties.id}/reply`, { reply: "once" }).catch(() => this.program.child.stop());
    }
  }
}

async function soon(condition: () => boolean): Promise<boolean> {
  for (let waited = 0; waited < GRACE_MS && !condition(); waited += POLL_MS) await delay(POLL_MS);
  return condition();
}

/** OpenCode lays this over the user's files. */
function configOf(turn: TurnRequest, tools: ToolServer | null): string {
  const own = parse(turn.scope.env.OPENCODE_CONFIG_CONTENT || "{}") ?? {};
  const plugin = pathToFileURL(supportFile(turn, "goalpost-opencode.js", PLUGIN)).href;
  const headers = { Authorization: `Bearer ${tools?.token}` };
  const mcp = tools && { [TOOL_SERVER]: { type: "remote", url: tools.url, headers, oauth: false, timeout: 60_000 } };
  // Goalpost takes the snapshots.
  return JSON.stringify({
    ...own,
    snapshot: false,
    plugin: [...(own.plugin ?? []), plugin],
    mcp: { ...own.mcp, ...mcp },
  });
}
