// Runs the built-in agent on a real, weak model, and fails unless each goal ends in a true state and within budget.
// Usage: node scripts/real-model.ts [MODEL.gguf [LLAMA-SERVER ARGUMENTS]], after `npm run build`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { findProgram } from "../src/process/program.ts";
import { GOAL, LEDGER_GOAL, ROOT, runGoal, scratchLedger } from "./demo/scratch.ts";

const CACHE = join(ROOT, ".cache/real-model");
const WINDOW = 8192;
const MAX_OUTPUT = 256;

const TRIALS = [
  { name: "six failing tests", goal: LEDGER_GOAL, turns: 4, tokens: 30_000 },
  { name: "a tight budget", goal: LEDGER_GOAL, turns: 4, tokens: 1500 },
  { name: "one new file", goal: ["run", "Create hello.txt", "--check", "test -f hello.txt"], turns: 4, tokens: 30_000 },
];

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "inherit" });
}

function llamaServer(): string {
  const installed = join(CACHE, "llama/bin/llama-server");
  const found = findProgram("llama-server", process.env) ?? findProgram(installed, {});
  if (found) return found;
  if (!findProgram("micromamba", process.env)) throw new Error("Install llama.cpp's llama-server, or micromamba.");
  run("micromamba", "create", "-y", "-p", join(CACHE, "llama"), "-c", "conda-forge", "llama.cpp=*=cpu*");
  return installed;
}

function smallModel(): string {
  const [file, python] = [join(CACHE, "smollm2-135m-instruct.gguf"), join(CACHE, "python")];
  if (existsSync(file)) return file;
  run("python3", "-m", "venv", python);
  run(join(python, "bin/pip"), "install", "--quiet", "gguf", "huggingface_hub", "safetensors");
  run(join(python, "bin/python"), join(import.meta.dirname, "real-model/smollm2.py"), file);
  return file;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** The tokens that the server has read, cached ones aside, and written, by its own count. */
async function served(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const counts = metrics.matchAll(/^llamacpp:(?:prompt_tokens|tokens_predicted)_total (\S+)/gm);
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
}

async function trial({ name, goal, turns, tokens }: (typeof TRIALS)[number], url: string) {
  const place = scratchLedger();
  const before = await served(url);
  const agent = ["--agent", "builtin", "--model", "local", "--base-url", `${url}/v1`];
  const limits = `--max-turns ${turns} --max-tokens ${tokens} --max-time 10m`.split(" ");
  const window = `-- --context-window ${WINDOW} --max-output ${MAX_OUTPUT}`.split(" ");
  const code = await runGoal([...goal, ...agent, ...limits, ...window], place);
  if (code === 1 || code === 2 || code === 130) throw new Error(`goal exited with ${code} in ${place.cwd}.`);

  const status = JSON.parse(String(execFileSync(process.execPath, [GOAL, "status", "--json"], place)));
  const used: number = status.tokens.used ?? 0;
  const truthful = status.status !== "complete" || (await runGoal(["check"], place)) === 0;
  const bounded = status.turns <= turns && used <= tokens + WINDOW;
  rmSync(dirname(place.cwd), { recursive: true });
  const ending = [status.status, status.reason].filter(Boolean).join(": ");
  return {
    name,
    ending,
    turns: status.turns,
    limit: tokens,
    used,
    served: (await served(url)) - before,
    truthful,
    bounded,
  };
}

mkdirSync(CACHE, { recursive: true });
const template = ["--chat-template-file", join(import.meta.dirname, "real-model/tools.jinja")];
const model = process.argv.length > 2 ? process.argv.slice(2) : [smallModel(), ...template];
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const log = join(CACHE, "server.log");
const flags = `--host 127.0.0.1 --port ${port} -c ${WINDOW} -np 1 -t 1 --seed 1 --jinja --metrics`.split(" ");
const server = spawn("nice", [llamaServer(), ...flags, "-m", ...model], {
  stdio: ["ignore", "ignore", openSync(log, "w")],
});
try {
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server did not start. See ${log}.`);
    await delay(250);
  }
  const results = [];
  for (const each of TRIALS) results.push(await trial(each, url));
  console.table(results);
  process.exitCode = results.every(({ truthful, bounded }) => truthful && bounded) ? 0 : 1;
} finally {
  server.kill();
}
