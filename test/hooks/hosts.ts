import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { isReview } from "../agents/conformance/trial.ts";
import { binDir } from "../agents/programs/fixture.ts";
import { project, until } from "../support/goal.ts";
import { startModel } from "../support/model/server.ts";
import { writeFiles } from "../support/scratch.ts";

/** A scratch project whose home has Goalpost installed in the real agent program, which runs on the scripted model. */
export async function inside(name, script) {
  const fixture = (await import(`../agents/programs/${name}.ts`)).default;
  const asked = [];
  const reviews = [];
  const model = await startModel((request) => {
    if (isReview(request)) {
      reviews.push(request);
      return { text: "The file says fixed.\n<verdict>PASS</verdict>" };
    }
    if (request.tools.length === 0 || /managed memory|memory extraction/i.test(request.prompt))
      return { text: "A summary." };
    asked.push(request);
    return script(request);
  });
  onTestFinished(() => model.close());

  const place = project({ "answer.txt": "broken\n" });
  const setup = fixture.configure({ home: place.home, url: model.url });
  Object.assign(place.env, { PATH: `${binDir(fixture)}:${place.env.PATH}`, PWD: place.dir }, setup.env);
  if (setup.model) writeFiles(place.home, { ".config/goalpost/config.toml": `reviewer_model = "${setup.model}"\n` });
  const installed = await place.goal("install", name);
  expect(installed.code, installed.all).toBe(0);

  function launch(args, env = {}) {
    const child = spawn(name, args, { cwd: place.dir, env: { ...place.env, ...env }, detached: true });
    const host = { child, output: "", lines: [], send: (line) => child.stdin.write(`${JSON.stringify(line)}\n`) };
    child.stderr.on("data", (text) => (host.output += text));
    createInterface(child.stdout).on("line", (line) => {
      host.output += `${line}\n`;
      if (line.startsWith("{")) host.lines.push(JSON.parse(line));
    });
    host.done = new Promise((resolve) => child.on("close", () => resolve(host.output)));
    onTestFinished(async () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await host.done;
    });
    return host;
  }

  /** Types one prompt into a new conversation, and gives the output once the agent has stopped. */
  function type(prompt, ...flags) {
    const host = launch([...HEADLESS[name](setup.model, flags), prompt]);
    host.child.stdin.end();
    return host.done;
  }

  return { ...place, asked, reviews, launch, type, model: setup.model };
}

const HEADLESS = {
  claude: (_, flags) => ["--allowedTools", "Bash", ...flags, "--output-format", "stream-json", "--verbose", "-p"],
  codex: (_, flags) => ["exec", "-s", "danger-full-access", ...flags],
  pi: (model, flags) => ["--model", model, ...flags, "-p"],
  gemini: (model, flags) => ["-m", model, "--skip-trust", "--approval-mode", "yolo", ...flags, "-p"],
  qwen: (_, flags) => ["--approval-mode", "yolo", ...flags, "-p"],
};

/** A conversation in OpenCode's server, which its terminal view is a client of. `opencode run` exits at the first stop. */
export async function openCodeSession(host) {
  const server = host.launch(["serve", "--hostname", "127.0.0.1", "--port", "0", "--no-mdns"]);
  const origin = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output)?.[0]);
  const post = (path, body = {}) =>
    fetch(origin + path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const { id } = await (await post("/session", { title: "Trial" })).json();
  return {
    command: (typed, agent = "build") =>
      post(`/session/${id}/command`, { command: "goalpost", arguments: typed, agent, model: host.model }),
    abort: () => post(`/session/${id}/abort`),
  };
}
