import { onTestFinished } from "vitest";
import { ADAPTERS } from "../../../src/agents/adapters.ts";
import type { AgentEvent, TurnRequest } from "../../../src/agents/agent.ts";
import { ownPaths } from "../../../src/agents/own-paths.ts";
import { defaultConfinement } from "../../../src/process/sandbox.ts";
import { openScope } from "../../../src/process/scope.ts";
import { type Script, startModel, sumTokens } from "../../support/model/server.ts";
import { cleanEnv, initRepo, scratchDir } from "../../support/scratch.ts";
import { binDir, type Fixture } from "../programs/fixture.ts";

interface Cues {
  stopOn?(event: AgentEvent): boolean;
  beforeSweep?(): Promise<void>;
}

/** One adapter with its real program and no loop around it, for what the command cannot bring about on cue. */
export async function bareAdapter(
  fixture: Fixture,
  script: Script,
  { sandbox = true, env: extraEnv = {}, model: modelName = null } = {},
) {
  const model = await startModel(script);
  const [home, stateDir, cwd] = [scratchDir(), scratchDir(), initRepo(scratchDir({ "answer.txt": "broken\n" }))];
  const setup = fixture.configure({ home, url: model.url });
  const env = { ...cleanEnv(home), PATH: `${binDir(fixture)}:${cleanEnv(home).PATH}`, ...setup.env, ...extraEnv };

  const adapter = await ADAPTERS[fixture.name]();
  const spec = {
    kind: "named",
    name: fixture.name,
    model: modelName ?? setup.model ?? null,
    args: [],
    baseUrl: null,
  } as const;
  const own = await ownPaths(spec, env, []);
  const [scope, readOnlyScope] = [own.readOnly, [...own.readOnly, cwd]].map((readOnly) => {
    const confinement = defaultConfinement({ workspace: cwd, env, writable: [stateDir, ...own.writable], readOnly });
    return openScope({ env, confinement: sandbox ? confinement : null });
  });
  const agent = await adapter.create(spec, env);
  onTestFinished(() => Promise.all([scope.close(), readOnlyScope.close(), model.close()]).then(() => {}));

  const events: AgentEvent[] = [];
  const usage = () => events.filter((event) => event.type === "usage");
  return {
    model,
    home,
    cwd,
    readOnlyScope,
    events,
    usage,
    counted: () => sumTokens(usage().map(({ tokens }) => tokens)),
    /** The latest conversation, to go on with. */
    same: (fork = false) => ({ id: events.findLast(({ type }) => type === "conversation").id, fork }),
    /** Runs one turn, which is aborted from inside `emit` when `stopOn` says so. */
    async turn({ stopOn, beforeSweep, ...request }: Partial<TurnRequest> & Cues = {}) {
      const stop = new AbortController();
      function emit(event: AgentEvent) {
        events.push(event);
        if (stopOn?.(event)) stop.abort();
      }
      const defaults = { prompt: "Get to work.", role: "work", conversation: null, tools: [], env: {}, onSteer() {} };
      const outcome = await agent.run({ ...defaults, cwd, scope, stateDir, signal: stop.signal, emit, ...request });
      await beforeSweep?.();
      await scope.sweep();
      return outcome;
    },
  };
}
