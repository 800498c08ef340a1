import type { PauseCondition } from "../spec.ts";
import type { Field } from "./field.ts";
import { fold, nearest } from "./nearest.ts";
import { show } from "./text.ts";

const KINDS = ["delete-file", "add-dependency"] as const;
const FORMS = "delete-file, add-dependency, change:GLOB, or a sentence that says what to ask about first";

/** A kind is enforced and a sentence is only a request, so a slip in a kind must never pass for a sentence. */
export function readPauseConditions(field: Field): PauseCondition[] {
  // YAML reads `- change: src/**` as a key with a value.
  if (field.isMap) {
    const globs = field.keys(["change"]).change ?? field.fail(`expected ${FORMS}.`);
    return globs.items().map((glob) => ({ kind: "change", glob: glob.text("a glob") }));
  }
  const text = field.text(FORMS);
  const [, word = "", glob = ""] = /^(\w+) ?:(.*)$/s.exec(text) ?? [];
  if (fold(word) === "change") {
    return [{ kind: "change", glob: glob.trim() || field.fail('"change:" needs a glob, such as change:src/api/**.') }];
  }

  const parts = text.split(",").map((part) => part.trim());
  const kinds = parts.flatMap((part) => KINDS.filter((kind) => fold(kind) === fold(part)));
  if (kinds.length === parts.length) return kinds.map((kind) => ({ kind }));
  if (kinds.length > 0) field.fail(`${show(text)} holds several conditions. Give each on its own.`);

  const isShort = text.split(/\s+/).length <= 2;
  const near = isShort && (nearest(text, KINDS) ?? (nearest(word, ["change"]) && "change:GLOB"));
  if (near) field.fail(`unknown condition ${show(text)}. Did you mean "${near}"?`);
  if (/^[!-~]+$/.test(text)) field.fail(`unknown condition ${show(text)}. Use ${FORMS}.`);
  return [{ kind: "ask-first", sentence: text }];
}
