// Runs a goal on a copy of examples/ledger. The model is scripted unless the arguments name an agent or a model.
import { delimiter } from "node:path";
import { shellQuote } from "../src/process/program.ts";
import { startScriptedModel } from "./demo/model.ts";
import { GOAL, LEDGER_GOAL, type Place, runGoal, scratchLedger } from "./demo/scratch.ts";

const SCRIPTED = `The model is scripted: its replies, the reviewer's too, were written in advance, and no key is used.
The loop, the agent's tools, the checks and the store are real. The script stays in the copy, so the sandbox is off.
Watch for a partial fix, a false claim refused, then proof and review. For a real agent: npm run demo -- --agent codex`;

async function scripted(args: string[], place: Place): Promise<number> {
  console.log(`${SCRIPTED}\n`);
  const model = await startScriptedModel(process.stdout.isTTY ? 400 : 0);
  const agent = ["--agent", "builtin", "--model", "scripted", "--base-url", `${model.url}/v1`, "--no-sandbox"];
  return runGoal([...LEDGER_GOAL, ...agent, ...args], place).finally(model.close);
}

/** `npm run` puts this checkout's Node and tools ahead of the user's own, and ends its additions with node-gyp's. */
function usersEnv(): NodeJS.ProcessEnv {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const PATH = folders.slice(folders.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1).join(delimiter);
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"))), PATH };
}

const args = process.argv.slice(2);
const real = args.some((arg) => /^--(agent|agent-cmd|model|base-url)(=|$)/.test(arg));
const place = scratchLedger();
console.log(`A bookkeeping tool with 10 tests, of which 6 fail, is copied to ${place.cwd}`);
process.exitCode = real
  ? await runGoal([...LEDGER_GOAL, ...args], { cwd: place.cwd, env: usersEnv() })
  : await scripted(args, place);

const store = real ? "" : `GOAL_HOME=${shellQuote(place.env.GOAL_HOME ?? "")} `;
console.log(`\nFor the evidence${real ? "" : " of this scripted run"}:`);
console.log(`  cd ${shellQuote(place.cwd)} && ${store}node ${shellQuote(GOAL)} report`);
