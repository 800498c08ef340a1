import { hash } from "node:crypto";
import type { ToolCall } from "@earendil-works/pi-ai";
import type { ToolResult } from "./tools/tool.ts";

export const WARN_AFTER_REPEATS = 2;
export const END_AFTER_REPEATS = 8;

/** Counts the steps in a row that told the model nothing new, which catches cycles as well as one repeated call. */
export class Repeats {
  #seen = new Set<string>();
  #fresh = false;
  #count = 0;

  note(call: ToolCall, result: ToolResult): void {
    if (result.malformed) return;
    // Without its digits, a test run's output is the same from one run to the next.
    const key = hash("sha1", JSON.stringify([call.name, call.arguments, result.text.replace(/\d+/g, "")]));
    this.#fresh ||= !this.#seen.has(key);
    this.#seen.add(key);
  }

  endStep(): number {
    this.#count = this.#fresh ? 0 : this.#count + 1;
    this.#fresh = false;
    return this.#count;
  }
}
