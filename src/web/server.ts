import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Env } from "../goal/env.ts";
import { InputError, messageOf } from "../goal/errors.ts";
import { Overview } from "../library/overview.ts";
import { createApp } from "./app.ts";

export interface PageServer {
  /** With the token. */
  url: string;
  /** Waits for actions in progress. Goals that were resumed go on in their own processes. */
  close(): Promise<void>;
}

interface PageOptions {
  env: Env;
  /** 0 is any free one. */
  port: number;
  /** The goal that the page opens on, or null for the list. */
  first: string | null;
}

/** Serves the page on loopback. */
export async function servePage({ env, port, first }: PageOptions): Promise<PageServer> {
  const goals = new Overview(env);
  const token = randomBytes(24).toString("hex");
  const stop = new AbortController();
  const acting = new Set<Promise<string>>();

  async function perform(id: string, body: unknown): Promise<string> {
    const { act } = await import("./actions.ts");
    const goal = goals.open(id);
    return act(goal, body, stop.signal).finally(() => goal.close());
  }

  function act(id: string, body: unknown): Promise<string> {
    const action = perform(id, body).finally(() => acting.delete(action));
    acting.add(action);
    return action;
  }

  const app = createApp({ goals, first, token, signal: stop.signal, act });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    goals.close();
    throw new InputError(`Cannot listen on port ${port} (${messageOf(error)}). Without --port, a free one is taken.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      server.close().closeAllConnections();
      stop.abort();
      await Promise.allSettled(acting);
      goals.close();
    },
  };
}
