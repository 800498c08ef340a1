import { isAbsolute, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { defaultSpec } from "../../src/library/spec.ts";
import { hold } from "../../src/store/holder.ts";
import { goalHome } from "../../src/store/home.ts";
import { ACTIVITY_WINDOW } from "../../src/store/ledger.ts";
import { Store } from "../../src/store/store.ts";
import { scratchDir } from "../support/scratch.ts";

const USAGE = { type: "usage", spender: "worker", tokens: { input: 1, cached: 0, cacheWrite: 0, output: 0 }, cost: 0 };

function stored() {
  const env = { GOAL_HOME: scratchDir() };
  const open = () => {
    const store = new Store(env);
    onTestFinished(() => store.close());
    return store;
  };
  const spec = defaultSpec([{ kind: "function", name: "agent" }], 0);
  const ledger = open().create({ type: "created", id: "g", spec, folder: "/", dir: "/", branch: null });
  const reopen = (store = open()) => store.open(store.all()[0]);
  return { env, ledger, reopen };
}

test("two writers share one stream, and a reader folds it to the same state across checkpoints", () => {
  const { ledger, reopen } = stored();
  const other = reopen();
  for (let count = 0; count < 450; count++) (count % 3 ? ledger : other).append(USAGE);
  expect(ledger.sync().spend.worker.input).toBe(450);
  expect(reopen().state).toEqual(ledger.state);
  expect(other.events().map(({ seq }) => seq)).toEqual(Array.from({ length: 451 }, (_, index) => index + 1));
});

test("events are appended all or none", () => {
  const { ledger, reopen } = stored();
  expect(() => ledger.append(USAGE, { type: "usage" })).toThrow();
  expect([ledger.seq, reopen().seq]).toEqual([1, 1]);
});

test("old activity is dropped, and spending never is", () => {
  const { ledger } = stored();
  ledger.append(USAGE, ...Array(ACTIVITY_WINDOW + 1000).fill({ type: "text", text: "chatter" }));
  expect(ledger.events({ types: ["text"] }).length).toBeLessThan(ACTIVITY_WINDOW + 200);
  expect(ledger.events({ types: ["usage"] })).toHaveLength(1);
});

test("a goal has one holder", () => {
  const { ledger } = stored();
  const lock = hold(ledger.paths.lock);
  expect([ledger.held, hold(ledger.paths.lock)]).toEqual([true, null]);
  lock.release();
  expect(ledger.held).toBe(false);
});

test("a store from a newer release is refused", () => {
  const { env } = stored();
  const sqlite = new DatabaseSync(join(env.GOAL_HOME, "goals.db"));
  sqlite.exec("PRAGMA user_version = 99");
  sqlite.close();
  expect(() => new Store(env)).toThrow(/newer Goalpost/);
});

test("an empty HOME or a relative XDG_STATE_HOME does not put the store in the workspace", () => {
  vi.stubEnv("HOME", "");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(isAbsolute(goalHome({ HOME: "" }))).toBe(true);
  expect(goalHome({ HOME: "/h", XDG_STATE_HOME: "state" })).toBe(goalHome({ HOME: "/h" }));
  expect(goalHome({ HOME: "/h", XDG_STATE_HOME: "/state" })).toBe("/state/goalpost");
});
