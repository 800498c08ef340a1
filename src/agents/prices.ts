import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Api, Model } from "@earendil-works/pi-ai";
import type { Tokens } from "../goal/records.ts";
import type { Price } from "../goal/spec.ts";

/** Who makes a model, by how its id starts. Resellers list the same ids at other prices. */
const MAKERS: Record<string, RegExp> = {
  anthropic: /^claude/i,
  openai: /^(gpt|o\d|chat-latest)/i,
  google: /^gemini/i,
  deepseek: /^deepseek/i,
  zai: /^glm/i,
  moonshotai: /^kimi/i,
  xai: /^grok/i,
  minimax: /^minimax/i,
  mistral: /^(mistral|ministral|magistral|codestral|devstral)/i,
  xiaomi: /^mimo/i,
  meta: /^muse/i,
};

/** The catalogue's price, else the user's. Null when neither knows the model. */
export function priceOf(model: string, userPrices: Record<string, Price>): Price | null {
  const listed = listing(model);
  if (listed && isPriced(listed)) {
    const { input, output, cacheRead, cacheWrite } = listed.cost;
    // The catalogue writes 0 for a rate that a provider does not have.
    return { input, output, cached: cacheRead || input, cacheWrite: cacheWrite || input };
  }
  const prices = new Map(Object.entries(userPrices).map(([name, price]) => [name.toLowerCase(), price]));
  return prices.get(model.toLowerCase()) ?? prices.get(splitModel(model).id.toLowerCase()) ?? null;
}

/** In US dollars. A missing cache rate is the input rate. */
export function costOf(tokens: Tokens, price: Price): number {
  const { input, output, cached = input, cacheWrite = input } = price;
  return (
    (tokens.input * input + tokens.cached * cached + tokens.cacheWrite * cacheWrite + tokens.output * output) / 1e6
  );
}

/** The catalogue also writes 0 for prices that it does not know, and for plans paid by the month. */
export function isPriced(model: Model<Api>): boolean {
  return model.cost.input > 0 || model.cost.output > 0;
}

export function makerOf(id: string): string | null {
  return Object.keys(MAKERS).find((maker) => MAKERS[maker]?.test(id)) ?? null;
}

/** Splits `provider/id` at its first slash. */
export function splitModel(name: string): { provider: string | null; id: string } {
  const slash = name.indexOf("/");
  return { provider: slash < 0 ? null : name.slice(0, slash).toLowerCase(), id: name.slice(slash + 1) };
}

/** One provider's chat models, or null if the catalogue has no such provider. Loads only that provider's part. */
export function catalogueOf(provider: string): Model<Api>[] | null {
  if (!/^[a-z][a-z-]*$/.test(provider)) return null;
  try {
    // Synchronous, so that a request is priced before the agent can send the next.
    const file = fileURLToPath(import.meta.resolve(`@earendil-works/pi-ai/providers/${provider}.models`));
    const lists: Record<string, Record<string, Model<Api>>> = createRequire(import.meta.url)(file);
    return Object.values(lists[`${provider.toUpperCase().replaceAll("-", "_")}_MODELS`] ?? {});
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "MODULE_NOT_FOUND") return null;
    throw error;
  }
}

function listing(name: string): Model<Api> | undefined {
  // Claude Code marks a long context as in `claude-opus-4-6[1m]`.
  const { provider, id } = splitModel(name.toLowerCase().replace(/\[1m\]$/, ""));
  const seller = provider ?? makerOf(id);
  const models = (seller && catalogueOf(seller)) || [];
  const find = (wanted: string) => models.find((model) => model.id.toLowerCase() === wanted);
  return find(id) ?? find(id.replace(/-\d{4}-?\d\d-?\d\d$/, ""));
}
