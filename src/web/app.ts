import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { InputError, messageOf } from "../goal/errors.ts";
import { plain } from "../goal/text.ts";
import type { Overview } from "../library/overview.ts";
import { pageDocument } from "./document.ts";
import { hasToken, ownSiteOnly } from "./guard.ts";
import { approvalView } from "./views/approval.ts";
import { charts } from "./views/charts.ts";
import { diffView } from "./views/diff.ts";
import { evidenceView } from "./views/evidence.ts";
import { goalList, goalView } from "./views/goal.ts";
import { turnRows, turnView } from "./views/turns.ts";

const LARGEST_BODY = 1_000_000;
const NUMBER = ":number{[0-9]{1,9}}";

export interface Serving {
  goals: Overview;
  first: string | null;
  token: string;
  /** Aborts when the server stops. */
  signal: AbortSignal;
  act(id: string, body: unknown): Promise<string>;
}

export function createApp({ goals, first, token, signal, act }: Serving): Hono {
  const { html, policy } = pageDocument();
  const watched = (c: Context) => goals.watch(c.req.param("id") ?? "");
  const number = (c: Context) => Number(c.req.param("number"));
  const app = new Hono();

  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }), (c, next) => {
    c.header("Content-Security-Policy", policy);
    c.header("Cache-Control", "no-store");
    return next();
  });
  app.use(ownSiteOnly);
  // The document holds no data. A tab that is reloaded has kept its token; any other is told where to find one.
  app.get("/", (c) => c.html(html, hasToken(c, token) ? 200 : 401));
  app.use(async (c, next) =>
    hasToken(c, token) ? next() : c.json({ error: "Open the address that `goal ui` printed, with its token." }, 401),
  );

  app.get("/api/first", (c) => c.json(first));
  app.get("/api/version", async (c) =>
    c.json(await goals.nextVersion(c.req.query("seen"), AbortSignal.any([signal, c.req.raw.signal]))),
  );
  app.get(`/api/pages/${NUMBER}`, (c) => c.json(goalList(goals, number(c))));
  app.get("/api/goals/:id", (c) => {
    const one = watched(c);
    return c.json(goalView(one, goals.status(one.goal)));
  });
  app.get("/api/goals/:id/charts", (c) => c.json(charts(watched(c))));
  app.get("/api/goals/:id/evidence", async (c) => c.json(await evidenceView(watched(c).goal, "user")));
  app.get("/api/goals/:id/diff", async (c) => c.json(await diffView(watched(c).goal, {})));
  app.get("/api/goals/:id/approvals/:approval", async (c) =>
    c.json(await approvalView(watched(c).goal, c.req.param("approval"))),
  );
  app.get(`/api/goals/:id/pages/${NUMBER}`, (c) => c.json(turnRows(watched(c), number(c))));
  app.get(`/api/goals/:id/turns/${NUMBER}`, (c) => c.json(turnView(watched(c), number(c), "user")));
  app.get(`/api/goals/:id/turns/${NUMBER}/diff`, async (c) =>
    c.json(await diffView(watched(c).goal, { turn: number(c) })),
  );
  app.post(
    "/api/goals/:id",
    bodyLimit({ maxSize: LARGEST_BODY, onError: (c) => c.json({ error: "A request holds at most 1 MB." }, 413) }),
    async (c) => c.json(await act(watched(c).goal.id, await c.req.json().catch(() => null))),
  );

  app.notFound((c) => c.json({ error: "There is nothing at this address." }, 404));
  app.onError((error, c) => c.json({ error: plain(messageOf(error)) }, error instanceof InputError ? 400 : 500));
  return app;
}
