import type { Api, Model, Models, Provider } from "@earendil-works/pi-ai";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createModels } from "@earendil-works/pi-ai/models";
import { normalizeContext } from "@earendil-works/pi-ai/utils/transcript";
import { closest } from "fastest-levenshtein";
import { InputError } from "../../goal/errors.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Env } from "../../process/types.ts";
import { catalogueOf, makerOf, splitModel } from "../prices.ts";
import { CUSTOM_KEY, DEFAULT_MODELS, defaultModel, setting } from "./providers.ts";

/** A model, where it is served, and the one key that may be sent there. */
export interface Endpoint {
  /** The model as the ledger names it. */
  name: string;
  model: Model<Api>;
  /** The variables that the key comes from. */
  keyVariables: string[];
  stream: Models["streamSimple"];
}

/** The providers whose own tools take a URL from the environment, and send their key to it. */
const URL_VARIABLES: Record<string, string> = { openai: "OPENAI_BASE_URL", anthropic: "ANTHROPIC_BASE_URL" };

/** Assumed of a model that the catalogue lacks. */
const UNLISTED = {
  reasoning: false,
  input: ["text"],
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: 128_000,
  maxTokens: 8192,
} satisfies Partial<Model<Api>>;

export async function resolveEndpoint(spec: NamedAgentSpec, env: Env): Promise<Endpoint> {
  const name = spec.model ?? (spec.baseUrl ? null : defaultModel(env));
  if (name === null) throw new InputError(spec.baseUrl ? "Name the server's model with --model NAME." : noKey());
  const { provider, id } = splitModel(name);
  if (!id.trim()) throw new InputError(`"${name}" names no model. Write it as in --model deepseek/deepseek-v4-pro.`);

  if (provider === "ollama") return compatible(name, id, spec.baseUrl ?? ollamaUrl(env), CUSTOM_KEY, env);
  if (spec.baseUrl) return compatible(name, name, spec.baseUrl, CUSTOM_KEY, env);
  if (provider && catalogueOf(provider)) return listed(provider, id, env);

  const maker = provider ? null : makerOf(id);
  const openaiUrl = setting(env, "OPENAI_BASE_URL");
  if (maker && urlOverride(maker, env) && lookUp(maker, id)) return listed(maker, id, env);
  if (openaiUrl) return compatible(name, name, openaiUrl, "OPENAI_API_KEY", env);
  if (maker) return listed(maker, id, env);
  if (urlOverride("anthropic", env)) return listed("anthropic", name, env);
  throw new InputError(await unknownProvider(name, provider));
}

/** Any server that speaks OpenAI's Chat Completions. */
function compatible(name: string, id: string, url: string, keyVariable: string, env: Env): Endpoint {
  const api = openAICompletionsApi();
  const model: Model<"openai-completions"> = {
    ...UNLISTED,
    id,
    name,
    api: "openai-completions",
    provider: "custom",
    baseUrl: modelUrl(url).replace(/\/chat\/completions$/, ""),
    compat: { supportsStore: false, supportsDeveloperRole: false, maxTokensField: "max_tokens" },
  };
  const apiKey = setting(env, keyVariable) ?? "none";
  return {
    name,
    model,
    keyVariables: [keyVariable],
    stream: (model, context, options) => api.streamSimple(model, normalizeContext(context), { ...options, apiKey }),
  };
}

async function listed(providerId: string, id: string, env: Env): Promise<Endpoint> {
  const provider = await loadProvider(providerId);
  // The provider knows which variables it reads; noting them saves keeping a copy of that list.
  const asked = new Set<string>();
  const read = async (variable: string) => {
    asked.add(variable);
    return setting(env, variable);
  };
  const models = createModels({ authContext: { env: read, fileExists: async () => false } });
  models.setProvider(provider);
  const auth = await models.getAuth(providerId);
  const keyVariables = [...asked].filter((variable) => /_KEY$|_TOKEN(_BEDROCK)?$/.test(variable));
  const [sibling] = provider.getModels();
  if (!sibling || asked.size === 0) throw new InputError(`The built-in agent cannot use ${providerId}. ${noKey()}`);
  if (!auth) {
    const wanted = keyVariables.find((variable) => variable.endsWith("_API_KEY")) ?? [...asked].join(" or ");
    throw new InputError(`No key is set for ${providerId}/${id}. Set ${wanted}, or choose another --model.`);
  }
  const { api, baseUrl, headers } = sibling;
  const model = lookUp(providerId, id) ?? {
    ...UNLISTED,
    id,
    name: id,
    provider: providerId,
    api,
    baseUrl,
    headers,
  };
  const url = urlOverride(providerId, env);
  return {
    name: `${providerId}/${model.id}`,
    model: url ? { ...model, baseUrl: modelUrl(url) } : model,
    keyVariables: keyVariables.filter((variable) => setting(env, variable)),
    stream: models.streamSimple.bind(models),
  };
}

async function loadProvider(id: string): Promise<Provider> {
  const factories: Record<string, () => Provider> = await import(`@earendil-works/pi-ai/providers/${id}`);
  const wanted = `${id.replaceAll("-", "")}provider`;
  const factory = Object.entries(factories).find(([name]) => name.toLowerCase() === wanted)?.[1];
  // Google AI Ultra can be reached only by an application that Google has registered.
  if (!factory || id === "google-ai-ultra") throw new InputError(`The built-in agent cannot use ${id}. ${noKey()}`);
  return factory();
}

function lookUp(provider: string, id: string): Model<Api> | undefined {
  return catalogueOf(provider)?.find((model) => model.id.toLowerCase() === id.toLowerCase());
}

function urlOverride(provider: string, env: Env): string | undefined {
  const variable = URL_VARIABLES[provider];
  return variable && setting(env, variable);
}

/** OLLAMA_HOST may leave out the scheme and the port. */
function ollamaUrl(env: Env): string {
  const host = setting(env, "OLLAMA_HOST") ?? "127.0.0.1";
  const url = host.includes("://") ? host : `http://${host}${/:\d+\/?$/.test(host) ? "" : ":11434"}`;
  return url.replace(/(\/v1)?\/?$/, "/v1");
}

function modelUrl(text: string): string {
  const url = URL.parse(text);
  if (url?.username || url?.password) {
    throw new InputError(`The model's URL at ${url.host} holds a password. Put the key in ${CUSTOM_KEY} instead.`);
  }
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new InputError(`The model's URL "${text}" is not valid. Write it as in http://localhost:8080/v1.`);
  }
  return url.href.replace(/\/+$/, "");
}

function noKey(): string {
  const variables = Object.keys(DEFAULT_MODELS).slice(0, 8).join(", ");
  return `The built-in agent needs a model. Set one of ${variables}; or pass --model ollama/NAME, or --base-url URL with --model NAME.`;
}

async function unknownProvider(name: string, provider: string | null): Promise<string> {
  const fix = "For a server of your own, add --base-url URL.";
  if (!provider) return `No provider is known for the model "${name}". Write --model PROVIDER/${name}. ${fix}`;
  const { getBuiltinProviders } = await import("@earendil-works/pi-ai/providers/all");
  const nearest = makerOf(provider) ?? closest(provider, [...getBuiltinProviders(), "ollama"]);
  return `Unknown provider "${provider}" in --model ${name}. Did you mean ${nearest}? ${fix}`;
}
