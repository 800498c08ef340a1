// An agent of your own, made with Vercel's AI SDK. It reports its usage, so the token limit holds.
//
//   BASE_URL=… MODEL=… API_KEY=… node examples/ai-sdk-agent.ts FOLDER "OBJECTIVE" [--no-sandbox]
import { lstatSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { generateText, isStepCount, jsonSchema, tool } from "ai";
import { type AgentTurn, EXIT_CODES, runGoal } from "goalpost";
import { z } from "zod";
import { forTurn } from "./model.ts";

const { values, positionals } = parseArgs({ options: { "no-sandbox": { type: "boolean" } }, allowPositionals: true });
const [folder, objective] = positionals;
if (!folder || !objective) throw new Error("Name the folder to work in, and the objective.");

/** These tools run in this process, outside any sandbox, so they keep the model to the project's files themselves. */
function inside(dir: string, path: string): string {
  const full = resolve(dir, path);
  const real = realpathSync(lstatSync(full, { throwIfNoEntry: false }) ? full : dirname(full));
  const steps = [relative(dir, full), relative(dir, real)].flatMap((way) => way.toLowerCase().split(sep));
  if (steps.includes("..") || steps.includes(".git")) throw new Error(`${path} is outside the project's files.`);
  return full;
}

function fileTools(dir: string) {
  const at = z.object({ path: z.string().describe("Relative to the project") });
  return {
    list: tool({
      description: "List a folder.",
      inputSchema: at,
      execute: ({ path }) => readdirSync(inside(dir, path)),
    }),
    read: tool({
      description: "Read a file.",
      inputSchema: at,
      execute: ({ path }) => readFileSync(inside(dir, path), "utf8"),
    }),
    write: tool({
      description: "Write a whole file, in a folder that exists.",
      inputSchema: at.extend({ content: z.string() }),
      execute({ path, content }) {
        writeFileSync(inside(dir, path), content);
        return "Written.";
      },
    }),
  };
}

async function run(turn: AgentTurn): Promise<string> {
  const goalTools = turn.tools.map(({ name, description, parameters, call }) => [
    name,
    tool({ description, inputSchema: jsonSchema<Record<string, unknown>>(parameters), execute: call }),
  ]);
  const { text } = await generateText({
    ...forTurn(turn),
    prompt: turn.prompt,
    tools: { ...fileTools(turn.dir), ...Object.fromEntries(goalTools) },
    stopWhen: isStepCount(30),
    onToolExecutionStart: ({ toolCall }) => turn.log(`Calling ${toolCall.toolName}`),
  });
  return text;
}

// With no `checks`, the project's own test command judges. It runs what the model wrote, so it is confined.
const { status, turns, tokens } = await runGoal({
  dir: folder,
  objective,
  agent: { name: "ai-sdk", reportsUsage: true, run },
  sandbox: !values["no-sandbox"],
  budget: { turns: 10, tokens: "200k" },
  onEvent(event) {
    if (event.type === "text") console.log(event.text);
  },
});
console.log(`The goal is ${status}, after ${turns} turns and ${tokens.used} tokens.`);
process.exitCode = EXIT_CODES[status];
