import { expect, onTestFinished, test } from "vitest";
import { resolveEndpoint } from "../../../src/agents/builtin/endpoint.ts";
import { hasProviderKey } from "../../../src/agents/builtin/index.ts";
import { DEFAULT_MODELS } from "../../../src/agents/builtin/providers.ts";
import { catalogueOf, splitModel } from "../../../src/agents/prices.ts";
import { InputError } from "../../../src/goal/errors.ts";
import { startModel } from "../../support/model/server.ts";
import { createAgent, KEY } from "./bench.ts";

const resolve = (spec, env) => resolveEndpoint({ model: null, baseUrl: null, ...spec }, env);
const hello = { messages: [{ role: "user", content: "Hello.", timestamp: 0 }] };

async function server() {
  const model = await startModel(() => ({ text: "Hello." }));
  onTestFinished(() => model.close());
  return model;
}

test.each(Object.entries(DEFAULT_MODELS))("%s alone chooses %s, which the catalogue lists", async (variable, name) => {
  const { provider, id } = splitModel(name);
  expect(hasProviderKey({ [variable]: KEY })).toBe(true);
  expect(await resolve({}, { [variable]: KEY })).toMatchObject({ name, keyVariables: [variable] });
  expect(catalogueOf(provider).map((model) => model.id)).toContain(id);
});

test.each([
  ["GLM-5.4", "ZAI_API_KEY", "api.z.ai"],
  ["kimi-k3.1-pro", "MOONSHOT_API_KEY", "api.moonshot.ai"],
  ["deepseek-v4-pro", "DEEPSEEK_API_KEY", "api.deepseek.com"],
])("%s is its maker's, and gets its maker's key", async (name, variable, host) => {
  const { model, stream } = await resolve({ model: name }, { ANTHROPIC_API_KEY: "other", [variable]: ` ${KEY}\r` });
  expect(new URL(model.baseUrl).host).toBe(host);

  const scripted = await server();
  const reply = await stream({ ...model, baseUrl: scripted.url }, hello).result();
  expect(reply.content).toMatchObject([{ text: "Hello." }]);
  expect(scripted.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
});

test("a URL of the user's own gets no provider's key", async () => {
  const scripted = await server();
  const env = { OPENAI_API_KEY: KEY, DEEPSEEK_API_KEY: KEY, OLLAMA_HOST: new URL(scripted.url).host };
  const own = { model: "deepseek/deepseek-v4-pro", baseUrl: `${scripted.url}/v1/chat/completions` };
  for (const spec of [own, { model: "ollama/qwen3:8b" }]) {
    const { model, stream } = await resolve(spec, env);
    await stream(model, hello).result();
  }
  expect(scripted.requests.map(({ model }) => model)).toEqual(["deepseek/deepseek-v4-pro", "qwen3:8b"]);
  expect(JSON.stringify(scripted.requests)).not.toContain(KEY);
});

test("a blank key is no key", () => {
  expect(hasProviderKey({ OPENAI_API_KEY: " ", GOAL_API_KEY: KEY })).toBe(false);
});

test.each([
  [{}, "needs a model"],
  [{ model: "deepseek-v4-pro" }, "Set DEEPSEEK_API_KEY"],
  [{ model: "deepsek/x" }, "Did you mean deepseek?"],
  [{ model: "heron" }, "No provider is known"],
  [{ model: "ollama/" }, "names no model"],
  [{ baseUrl: "http://127.0.0.1/v1" }, "--model NAME"],
  [{ model: "m", baseUrl: "localhost:8080" }, "not valid"],
  [{ model: "m", baseUrl: "http://me:word@127.0.0.1/v1" }, "holds a password"],
  [{ model: "ollama/m", args: ["--context-window", "banana"] }, '"banana"'],
  [{ model: "ollama/m", args: ["--reasoning", "deep"] }, '"deep"'],
  [{ model: "ollama/m", args: ["--yolo"] }, "--yolo"],
])("%j is refused before any request", async (spec, message) => {
  const error = await createAgent(spec, {}).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
