import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { builtin } from "../../../src/agents/builtin/index.ts";
import { openScope } from "../../../src/process/scope.ts";
import { startModel } from "../../support/model/server.ts";
import { cleanEnv, scratchDir } from "../../support/scratch.ts";

export const KEY = "made-up-key-0123456789abcdef";

/** How to reach the scripted model through each of the three APIs. */
export const WIRES = {
  chat: (url) => ({ model: "scripted", baseUrl: `${url}/v1`, env: { GOAL_API_KEY: KEY } }),
  responses: (url) => ({ model: "openai/gpt-5.5", env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` } }),
  messages: (url) => ({ model: "claude-sonnet-5-6", env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url } }),
};

export function createAgent({ model = null, baseUrl = null, args = [] }, env) {
  return builtin.create({ kind: "named", name: "builtin", model, baseUrl, args }, env);
}

/** The built-in agent in a scratch folder, with a scripted model. `confine` gives the sandbox's rules for that folder. */
export async function bench(script, { wire = "chat", files = {}, args = [], confine = () => null, bill, url } = {}) {
  const model = await startModel(script, { bill });
  const [dir, stateDir] = [scratchDir(files), scratchDir()];
  const spec = { ...WIRES[wire](url ?? model.url), args };
  const env = { ...cleanEnv(), ...spec.env };
  const scope = openScope({ env, confinement: confine(dir) });
  onTestFinished(() => Promise.all([scope.close(), model.close()]));

  /** Runs one turn on a new agent, as after a restart. `onEvent` also gets the turn's controls. */
  async function turn({ onEvent, ...request } = {}) {
    const events = [];
    const stop = new AbortController();
    const controls = { stop: () => stop.abort() };
    const outcome = await (await createAgent(spec, env)).run({
      prompt: "Do the work.",
      role: "work",
      cwd: dir,
      conversation: null,
      tools: [],
      env: { GOAL_TURN: "1" },
      scope,
      stateDir,
      signal: stop.signal,
      emit(event) {
        events.push(event);
        onEvent?.(event, controls);
      },
      onSteer: (listener) => (controls.steer = listener),
      ...request,
    });
    const of = (type) => events.filter((event) => event.type === type);
    return { outcome, events, of, id: of("conversation")[0]?.id };
  }

  return {
    model,
    dir,
    stateDir,
    scope,
    turn,
    read: (path, encoding = "utf8") => readFileSync(join(dir, path), encoding),
    saved: () => readdirSync(stateDir).map((name) => readFileSync(join(stateDir, name), "utf8")),
  };
}

/** A bench whose `call` has the model call one tool, and gives the result. */
export async function toolBench(options) {
  let next;
  const place = await bench(({ results }) => (results.length === 0 ? next : { text: "Done." }), options);
  async function call(tool, input, request) {
    next = { tool, input };
    const [{ failed, output }] = (await place.turn(request)).of("tool_result");
    return { failed, output };
  }
  return { ...place, call };
}

export const ok = (output) => ({ failed: false, output });
