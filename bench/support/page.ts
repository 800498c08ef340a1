import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import { type AgentTurn, openGoal } from "../../src/index.ts";
import { findProgram } from "../../src/process/program.ts";
import type { Env } from "../../src/process/types.ts";
import { TICK_MS } from "./process.ts";
import { median } from "./report.ts";

const IDLE_MS = 8000;
const SETTLE_MS = 3000;
const EVENTS = 15;

/** `browser` is all of Chromium's processes. */
interface Cpu {
  server: number;
  browser: number;
}

export interface PageFigures {
  /** From the first request to a new server until the turns, charts and evidence are drawn. */
  openMs: number;
  openCpuMs: Cpu;
  /** From the agent's words until they are on the page. */
  eventMs: { median: number; worst: number };
  /** In percent of one core: with the goal stopped, and with its agent at work in silence. */
  idlePercent: Cpu;
  silentPercent: Cpu;
}

/**
 * Measures `goal ui` in Chromium, on Linux. `launcher` is a built bin/goal.cjs, and `id` comes from `makeLongGoal`.
 * That goal gains one turn.
 */
export async function measurePage(launcher: string, env: Env, id: string): Promise<PageFigures> {
  const browser = await chromium.launch({ executablePath: findProgram("chromium", process.env) ?? "chromium" });
  const args = [launcher, "ui", "--no-open", "--id", id];
  const server = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
    const cpu = await cpuMeter(browser, server.pid);
    const page = await browser.newPage();
    await delay(SETTLE_MS);

    let openMs = 0;
    const openCpuMs = await cpu(async () => {
      await page.goto(url, { waitUntil: "commit" });
      openMs = await page.evaluate<number>(`${whenDrawn(OPENED)}.then(() => performance.now())`);
    });
    async function idle(): Promise<Cpu> {
      await delay(SETTLE_MS);
      const used = await cpu(() => delay(IDLE_MS));
      return { server: (used.server / IDLE_MS) * 100, browser: (used.browser / IDLE_MS) * 100 };
    }
    const idlePercent = await idle();
    const live = await duringTurn(env, id, async (turn) => ({
      eventMs: await eventDelays(page, turn),
      silentPercent: await idle(),
    }));
    return { openMs, openCpuMs, idlePercent, ...live };
  } finally {
    server.kill();
    await browser.close();
  }
}

const OPENED = '[".turns li", ".plot canvas", ".criteria"].every((part) => document.querySelector(part))';

/** Source for the page: a promise that settles once the condition holds. */
function whenDrawn(condition: string): string {
  return `new Promise((resolve) => {
    const look = () => ${condition} && resolve(watcher.disconnect());
    const watcher = new MutationObserver(look);
    watcher.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  })`;
}

async function eventDelays(page: Page, { log }: AgentTurn): Promise<PageFigures["eventMs"]> {
  await page.getByText("Not ended yet").waitFor();
  await page.waitForSelector(".log");
  const delays: number[] = [];
  for (let index = 0; index < EVENTS; index++) {
    const words = `Remark ${index}.`;
    const shown = whenDrawn(`document.querySelector(".log")?.textContent.includes("${words}")`);
    const drawnAt = page.evaluate<number>(`${shown}.then(() => Date.now())`);
    // Uneven, so that the events do not keep step with the server's looks at the store.
    await delay(300 + index * 13);
    const saidAt = Date.now();
    log(words);
    delays.push((await drawnAt) - saidAt);
  }
  return { median: median(delays), worst: Math.max(...delays) };
}

async function duringTurn<Result>(env: Env, id: string, work: (turn: AgentTurn) => Promise<Result>): Promise<Result> {
  const goal = openGoal({ id, env });
  let result: Promise<Result> | undefined;
  async function run(turn: AgentTurn) {
    result = work(turn);
    await result;
    // Progress, so that repeated measurements do not stall the goal.
    writeFileSync(join(turn.dir, "count.txt"), `${turn.number}\n`);
    return "Measured.";
  }
  const again = { agent: { name: "scripted", reportsUsage: true, run }, checks: [{ name: "count", run: () => false }] };
  await goal.resume({ ...again, budget: { turns: goal.status().turns + 1 } }).finally(() => goal.close());
  return result ?? Promise.reject(new Error(`Goal ${id} took no turn.`));
}

/** Makes a function that gives the CPU time, in milliseconds, that some work cost. */
async function cpuMeter(browser: Browser, serverPid: number | undefined) {
  const session = await browser.newBrowserCDPSession();
  async function read(): Promise<Cpu> {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const [user, system] = readFileSync(`/proc/${serverPid}/stat`, "utf8").replace(/.*\) /s, "").split(" ").slice(11);
    return {
      server: (Number(user) + Number(system)) * TICK_MS,
      browser: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0),
    };
  }
  return async (work: () => Promise<void>): Promise<Cpu> => {
    const before = await read();
    await work();
    const after = await read();
    return { server: after.server - before.server, browser: after.browser - before.browser };
  };
}
