import { createHash } from "node:crypto";
import { countTokens } from "gpt-tokenizer";
import type { Tokens } from "../../src/goal/records.ts";
import type { Answer, ModelRequest } from "../../test/support/model/types.ts";

/** Dollars a million tokens, the same for every agent: a cached token costs a tenth, and output eight times. */
export const PRICE = { input: 1.25, cached: 0.125, output: 10 };
const SHORTEST_CACHED = 1024;
/** Fields that carry no content, and that an agent may move or drop from one request to the next. */
const BOOKKEEPING = /^(id|status|type|cache_control|annotations|internal_.*)$/;

/** A meter with a cache of its own. The longest prefix of whole messages that it has seen before is cached. */
export function prefixCacheMeter() {
  const tokensUpTo = new Map<string, number>();
  return ({ raw }: ModelRequest, { text, call }: Pick<Answer, "text" | "call">): Tokens => {
    let [prefix, total, cached] = ["", 0, 0];
    for (const part of partsOf(raw)) {
      prefix = createHash("sha1").update(prefix).update(part).digest("hex");
      const known = tokensUpTo.get(prefix);
      total = known ?? total + countTokens(part);
      if (known !== undefined && total >= SHORTEST_CACHED) cached = total;
      tokensUpTo.set(prefix, total);
    }
    return { input: total - cached, cached, cacheWrite: 0, output: countTokens(text + contentOf(call?.input)) };
  };
}

/** What a model would read of a Responses or Messages request, in order. */
function partsOf(raw: string): string[] {
  const { tools = [], instructions = [], system = [], input = [], messages = [] } = JSON.parse(raw);
  const items = [instructions, system, input, messages].flat();
  return [{ tools }, ...items].map((item) => (item.tools ? JSON.stringify(item.tools) : contentOf(item)));
}

function contentOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const fields = Object.entries(value).filter(([key]) => !BOOKKEEPING.test(key));
  return fields.map(([, inner]) => contentOf(inner)).join("\n");
}
