import { once } from "node:events";
import { readFileSync } from "node:fs";
import { CLIENT_INFO_META_KEY, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { ADAPTERS } from "../agents/adapters.ts";
import { interruptible } from "../cli/attend.ts";
import type { Action } from "../cli/program.ts";
import { InputError, messageOf } from "../goal/errors.ts";
import { PACKAGE_ROOT } from "../launcher.ts";
import { settled } from "../library/context.ts";
import { type Answer, GoalTools } from "./tools.ts";

const NewGoal = z.strictObject({
  objective: z.string().describe("What must be true at the end. Lines under '## Acceptance' are each audited."),
  checks: z
    .array(z.string())
    .optional()
    .describe("Shell commands that must exit 0. They run in a sandbox. By default, the project's test command."),
  protect: z.array(z.string()).optional().describe("Globs of paths that must stay as they are."),
  budget: z
    .strictObject({ turns: z.number().optional(), time: z.string().optional().describe("Such as 90m.") })
    .optional()
    .describe("Limits below the user's own."),
});

const Claim = z.strictObject({
  status: z.enum(["complete"]),
  summary: z.string().optional().describe("What you did, and why, if you changed a test."),
});

/** `goal mcp`: serves until the client hangs up, which pauses a goal that is being checked. */
export const mcp: Action = (command) =>
  interruptible(async (signal) => {
    const gone = new AbortController();
    const { dir, env } = settled({ dir: command.opts().dir });
    const tools = new GoalTools({ dir, env }, gone.signal);
    const connection = serveStdio(() => serverOf(tools));
    await Promise.race([once(process.stdin, "end"), once(process.stdin, "close"), once(signal, "abort")]);
    gone.abort();
    await tools.idle();
    await connection.close();
    return 0;
  });

function serverOf(tools: GoalTools): McpServer {
  const { version } = JSON.parse(readFileSync(`${PACKAGE_ROOT}package.json`, "utf8"));
  const server = new McpServer({ name: "goalpost", version });
  server.registerTool(
    "create_goal",
    {
      description: "Set a goal that Goalpost will verify, when the user asks for one. Refused while one is unfinished.",
      inputSchema: NewGoal,
    },
    (goal, { mcpReq }) => {
      // Newer clients name themselves in each request, older ones when they connect.
      const client = Object(mcpReq.envelope)[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion();
      return resultOf(tools.create(agentOf(client?.name), goal, mcpReq.signal));
    },
  );
  server.registerTool(
    "get_goal",
    { description: "The goal, its checks, its status and the budget left.", annotations: { readOnlyHint: true } },
    ({ mcpReq }) => resultOf(tools.get(mcpReq.signal)),
  );
  server.registerTool(
    "update_goal",
    {
      description: "Claim that the goal is done. Goalpost verifies it, and answers with the verdict.",
      inputSchema: Claim,
    },
    ({ summary = "" }, { mcpReq }) => resultOf(tools.claim(summary, mcpReq.signal)),
  );
  return server;
}

/** Clients go by names such as `claude-code` and `codex-mcp-client`. */
function agentOf(client = ""): string {
  const [first = ""] = client.toLowerCase().match(/[a-z]+/) ?? [];
  return Object.hasOwn(ADAPTERS, first) ? first : client.replace(/[^\w.-]+/g, "-").slice(0, 40) || "mcp";
}

async function resultOf(answer: Promise<Answer>) {
  try {
    const { text, status } = await answer;
    const verdict = status && { id: status.id, status: status.status, reason: status.reason };
    // Some clients show the model only the structured part.
    return { content: [{ type: "text" as const, text }], structuredContent: { ...verdict, message: text } };
  } catch (error) {
    const opening = error instanceof InputError ? "Refused" : "Goalpost failed, so the goal is unproven";
    return { content: [{ type: "text" as const, text: `${opening}: ${messageOf(error)}` }], isError: true };
  }
}
