import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOAL, project, until } from "../support/goal.ts";
import { scratchDir } from "../support/scratch.ts";
import { DONE, runGoal, serve } from "./support.ts";

test("data and actions need the token, this host and this origin", async () => {
  const here = project();
  const id = await runGoal(here, "echo hello", ...DONE, "--max-turns", "1");
  const { send, token, origin } = await serve(here);
  const authorization = `Bearer ${token}`;
  const parts = ["", "/charts", "/evidence", "/diff", "/pages/0", "/turns/1", "/turns/1/diff"];
  const reads = ["first", "version", "pages/0", ...parts.map((part) => `goals/${id}${part}`)];
  const refusals = [
    [401, {}],
    [401, { authorization: `Bearer ${token.slice(1)}` }],
    [401, { cookie: `token=${token}` }],
    [403, { authorization, host: "site.invalid" }],
    [403, { authorization, host: "127.0.0.1.site.invalid" }],
    [403, { authorization, origin: "http://site.invalid" }],
    [403, { authorization, origin: "http://127.0.0.1:1" }],
    [403, { authorization, origin: "null" }],
  ];

  for (const path of reads) {
    expect((await send(`/api/${path}`, { headers: { authorization, origin } })).status, path).toBe(200);
    for (const [status, headers] of refusals) expect((await send(`/api/${path}`, { headers })).status).toBe(status);
  }
  for (const [status, headers] of refusals) {
    expect((await send(`/api/goals/${id}`, { headers, body: { do: "say", text: "no" } })).status).toBe(status);
  }
  expect(await here.events("message")).toEqual([]);

  const page = await send(`/?token=${token}`, { headers: {} });
  const bare = await send("/", { headers: {} });
  expect([page.status, bare.status]).toEqual([200, 401]);
  for (const secret of [id, token]) expect(bare.text).not.toContain(secret);
  expect(page.headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'sha256-[^' ]+';/);
  expect(page.headers["content-security-policy"]).toContain("frame-ancestors 'none'");
});

test("the browser's command line holds no token, and the file that does is private and removed", async () => {
  const here = project();
  const opener = '#!/bin/sh\necho "$@" > "$HOME/opening"; mv "$HOME/opening" "$HOME/opened"\n';
  const bin = scratchDir({ "xdg-open": opener, open: opener });
  for (const name of ["xdg-open", "open"]) chmodSync(join(bin, name), 0o755);
  const ui = await serve(here, [], { env: { PATH: `${bin}:${here.env.PATH}` } });

  await until(() => existsSync(join(here.home, "opened")));
  const file = readFileSync(join(here.home, "opened"), "utf8").trim();
  expect(file).not.toContain(ui.token);
  expect(file.startsWith(here.env.GOAL_HOME)).toBe(true);
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(readFileSync(file, "utf8")).toContain(ui.url);
  ui.child.kill("SIGINT");
  expect((await ui.done).code).toBe(0);
  expect(existsSync(file)).toBe(false);
});

test("a turn cannot start the page", async () => {
  const here = project();
  const ui = `node ${GOAL} ui --no-open`;
  await runGoal(
    here,
    `(${ui}; env -u GOAL_ID ${ui}; GOAL_HOME=$HOME/none ${ui}) > said 2>&1`,
    ...DONE,
    "--max-turns=1",
  );
  expect(here.read("said").match(/inside a turn/g)).toHaveLength(3);
  expect(here.read("said")).not.toContain("token");
});

test("a bad or busy port and an unknown goal are clear errors", async () => {
  const here = project();
  const { origin, get } = await serve(here);
  expect(await get("pages/0")).toEqual({ rows: [], total: 0, pages: 0 });
  for (const [args, said] of [
    [["--port", new URL(origin).port], "Cannot listen on port"],
    [["--port", "65536"], "--port: expected"],
    [["--port", "http"], "--port: expected"],
    [["--id", "nothing"], "No goal has the id"],
  ]) {
    expect(await here.goal("ui", "--no-open", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    });
  }
});
