import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ran } from "./library/program.ts";
import { CLAIM, scripted } from "./support/agent.ts";
import { BUILD, project, ROOT } from "./support/goal.ts";
import { startModel, steps } from "./support/model/server.ts";
import { scratchDir } from "./support/scratch.ts";

// Beside the build's package.json, "goalpost" is the bundle.
beforeAll(() => cpSync(join(ROOT, "examples"), join(BUILD, "examples"), { recursive: true }));

const example = (name, args, env) => ran(process.execPath, [join(BUILD, "examples", name), ...args], { env });

async function scriptedModel(script) {
  const model = await startModel(script);
  onTestFinished(model.close);
  return { ...model, env: { BASE_URL: `${model.url}/v1`, MODEL: "scripted" } };
}

test("the custom check refuses a claim, names the broken link, and then passes", async () => {
  const agent = scripted(CLAIM, `echo '[Guide](docs/guide.md#start)' > README.md; ${CLAIM}`);
  const config = scratchDir({ "goalpost/config.toml": `agent_cmd = "${agent.command}"` });
  const place = project({ "README.md": "[Guide](guide.md) [Web](https://example.invalid)", "docs/guide.md": "" });
  const { code, all } = await example("custom-check.ts", [place.dir], { ...place.env, XDG_CONFIG_HOME: config });
  expect(code, all).toBe(0);
  expect(agent.prompt(2)).toContain("README.md links to guide.md, which does not exist.");
  expect(all).toMatch(/Turn 2\nEvery link resolves\.\n.*is complete/s);
});

const PROJECT = { "package.json": '{ "scripts": { "test": "grep -q heron bird.txt" } }', "bird.txt": "crow" };

test("the AI SDK agent edits, claims by a tool, and is counted as the scripted model billed", async () => {
  const model = await scriptedModel(
    steps(
      { tool: "write", input: { path: "../escaped.txt", content: "" } },
      { tool: "read", input: { path: ".git/config" } },
      { tool: "read", input: { path: "bird.txt" } },
      { tool: "write", input: { path: "bird.txt", content: "heron" } },
      { tool: "update_goal", input: { status: "complete" } },
      { text: "It is a heron now." },
    ),
  );
  const place = project(PROJECT);
  const args = [place.dir, "Make it a heron", "--no-sandbox"];
  const { code, all } = await example("ai-sdk-agent.ts", args, { ...place.env, ...model.env });
  expect(code, all).toBe(0);
  const refused = expect.stringContaining("outside the project's files");
  expect(model.requests.at(-1).results.slice(0, 3)).toEqual([refused, refused, "crow"]);
  const { input, cached, output } = model.billed();
  expect(await place.status()).toMatchObject({ status: "complete", turns: 1, tokens: { input, cached, output } });
});

test("the AI SDK agent makes no request past the token limit", async () => {
  const model = await scriptedModel(() => ({ tool: "list", input: { path: "." }, usage: { input: 60_000 } }));
  const place = project(PROJECT);
  const args = [place.dir, "Make it a heron", "--no-sandbox"];
  const { code, all } = await example("ai-sdk-agent.ts", args, { ...place.env, ...model.env });
  expect(code, all).toBe(4);
  expect(model.requests.length).toBeLessThanOrEqual(4);
  expect((await place.status()).tokens.input).toBe(model.billed().input);
});

test("a prompt that only fits the practice cases is refused, until the holdout scores too", async () => {
  const RULES = "charged=billing invoice=billing crashes=bug error=bug wish=idea";
  const drafts = ["charged=billing", "May=billing Where=billing rotate=bug Export=bug dark=idea", RULES];
  // The scripted labeller follows the WORD=LABEL rules in its instructions.
  const model = await scriptedModel(({ messages: [system], prompt }) => {
    if (system.text.includes("You improve prompts")) return { text: drafts.shift() };
    const rule = [...system.text.matchAll(/(\w+)=(\w+)/g)].find(([, word]) => prompt.includes(word));
    return { text: rule?.[2] ?? "unsure" };
  });
  const { code, all } = await example("tune-prompt.ts", [], { ...project().env, ...model.env, TMPDIR: scratchDir() });
  expect(code, all).toBe(0);
  expect(all).toMatch(/practice: Score 0\.2,.*practice: Score 1,.*holdout: Score 0,.*holdout: Score 1,.*3 turns/s);
  expect(readFileSync(/is in (.*)/.exec(all)[1], "utf8")).toBe(RULES);
  const written = model.requests.filter(({ text }) => text.includes("You improve prompts")).map(({ text }) => text);
  expect(written[1]).toContain('"Where is my invoice?" gave "unsure"');
  expect(written.join()).not.toContain("wrong company");
});
