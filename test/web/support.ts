import { request } from "node:http";
import { onTestFinished } from "vitest";
import { until } from "../support/goal.ts";

/** Starts `goal ui` for a project, and gives ways to ask it. */
export async function serve(project, args = ["--no-open"], options = {}) {
  // Clean-ups run last first, so this stops what the page resumed before the folders go.
  onTestFinished(() => project.goal("pause"));
  const ui = project.start(["ui", ...args], options);
  const [url, origin, token] = await until(() => {
    if (ui.child.exitCode) throw new Error(ui.output.stderr);
    return /^(http:\/\/127\.0\.0\.1:\d+)\/\?token=(\w+)$/m.exec(ui.output.stdout);
  });

  /** `fetch` does not let a caller choose the Host header. */
  function send(path, { body, headers = { authorization: `Bearer ${token}` } } = {}) {
    return new Promise((resolve, reject) => {
      const method = body === undefined ? "GET" : "POST";
      request(origin + path, { method, headers, agent: false }, async (response) => {
        const text = (await response.setEncoding("utf8").toArray()).join("");
        resolve({ status: response.statusCode, headers: response.headers, text });
      })
        .on("error", reject)
        .end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  }
  const get = async (path) => JSON.parse((await send(`/api/${path}`)).text);
  const act = (id, body) => send(`/api/goals/${id}`, { body });
  return { ...ui, url, origin, token, send, get, act };
}

export const CLAIM = "echo '<promise>COMPLETE</promise>'";

/** Runs a goal whose agent is a shell command, and gives its id. */
export async function runGoal(project, agent, ...flags) {
  const { code, all } = await project.goal("run", "Make done.txt", "--agent-cmd", agent, ...flags);
  if (code === 1 || code === 2) throw new Error(all);
  return (await project.status()).id;
}

export const DONE = ["--check", "test -f done.txt"];

export function untilStatus(project, status) {
  return until(async () => {
    const now = await project.status();
    return now.status === status && now.running === (status === "active") && now;
  });
}
