import { ADAPTERS } from "../agents/adapters.ts";
import { hasProviderKey } from "../agents/builtin/index.ts";
import { adapterOf } from "../agents/create.ts";
import { messageOf } from "../goal/errors.ts";
import { configPath, readConfig } from "../goal/input/config.ts";
import type { Settings } from "../goal/settings.ts";
import type { NotifyTarget } from "../goal/spec.ts";
import { headline } from "../goal/text.ts";
import { notifierProblem } from "../notify/notify.ts";
import { boundedOutput } from "../process/output.ts";
import { findProgram } from "../process/program.ts";
import { sandboxProblem } from "../process/sandbox.ts";
import { openScope } from "../process/scope.ts";
import type { Env } from "../process/types.ts";
import { goalHome } from "../store/home.ts";
import { Store } from "../store/store.ts";
import type { Place } from "./context.ts";

const VERSION_TIMEOUT_MS = 20_000;

export interface Finding {
  group: "system" | "agents" | "notifiers";
  name: string;
  ok: boolean;
  /** A version or a place if it works; else the cause and the fix. */
  detail: string;
}

/** Looks at what a goal would need. It calls no model and notifies nobody. */
export async function diagnose({ env = process.env }: Place = {}): Promise<Finding[]> {
  const config = await readConfig(env).catch(messageOf);
  const settings: Settings = typeof config === "string" ? {} : config;
  const finding = (group: Finding["group"], name: string, problem: string | null, fine: string): Finding => {
    return { group, name, ok: problem === null, detail: problem ?? fine };
  };
  const program = async (group: Finding["group"], name: string, command: string, install: string) => {
    const path = findProgram(command, env);
    return { group, name, ...(path ? await versionOf(path, env) : { ok: false, detail: `Not installed. ${install}` }) };
  };
  const agent = async (name: string) => {
    const adapter = await adapterOf(name);
    if (adapter.program) return program("agents", name, adapter.program, adapter.install);
    return finding(
      "agents",
      name,
      hasProviderKey(env) ? null : `No key: ${adapter.install}`,
      "a provider's key is set",
    );
  };
  const targets: NotifyTarget[] = [{ kind: "desktop" }, { kind: "speak" }];
  targets.push(...(settings.notify ?? []).filter(({ kind }) => kind === "webhook" || kind === "command"));

  return Promise.all([
    finding("system", "node", null, process.version),
    program("system", "git", "git", "Install git."),
    sandboxProblem(env).then((problem) => finding("system", "sandbox", problem, "works")),
    finding("system", "store", storeProblem(env), goalHome(env)),
    finding("system", "config", typeof config === "string" ? config : null, configPath(env)),
    ...Object.keys(ADAPTERS).map(agent),
    ...Object.keys(settings.agents ?? {}).map((name) =>
      finding("agents", name, null, "defined in your config; not tried"),
    ),
    ...targets.map(async (target) => finding("notifiers", target.kind, await notifierProblem(target, env), "ready")),
  ]);
}

async function versionOf(path: string, env: Env): Promise<{ ok: boolean; detail: string }> {
  const scope = openScope({ env });
  const [output, errors] = [boundedOutput(2000, 0), boundedOutput(2000, 0)];
  const signal = AbortSignal.timeout(VERSION_TIMEOUT_MS);
  const { code } = await scope.start({
    run: [path, "--version"],
    cwd: "/",
    input: "",
    signal,
    onStdout: output.push,
    onStderr: errors.push,
  }).exited;
  await scope.close();
  const said = headline(`${output.text()}\n${errors.text()}`, 200);
  return code === 0
    ? { ok: true, detail: said }
    : { ok: false, detail: `${path} --version failed: ${said} Install it again.` };
}

function storeProblem(env: Env): string | null {
  try {
    const store = Store.existing(env);
    const verdict = store?.db.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check ?? "ok";
    store?.close();
    return verdict === "ok" ? null : `${goalHome(env)} is damaged (${verdict}). Move it aside to start a new one.`;
  } catch (error) {
    return messageOf(error);
  }
}
