import type { Field } from "../../goal/input/field.ts";
import { fold } from "../../goal/input/nearest.ts";
import { isFilled } from "./keys.ts";

type Pair = readonly [open: string, done: string];

// biome-ignore format: one row a kind
const PAIRS: Pair[] = [
  ["false", "true"], ["no", "yes"], ["n", "y"], ["off", "on"], ["0", "1"],
  ["pending", "completed"], ["todo", "done"], ["open", "closed"], ["incomplete", "complete"], ["failing", "passing"],
];
const DONE_STATUS = /^(?:completed?|done|closed|finished|pass(?:ed|es|ing)?|verified|已?完成)$/;

export function isStatusKey(key: string): boolean {
  return fold(key) === "status";
}

export function saysDone(key: string, field: Field): boolean {
  if (!isFilled(field)) return false;
  return isStatusKey(key) ? (field.truth ?? DONE_STATUS.test(fold(field.text("a status")))) : field.boolean();
}

/** The word that says the opposite of `word`, in its letter case. */
export function opposite(word: string, key: string, done: boolean): string {
  const fallback: Pair = isStatusKey(key) ? ["pending", "completed"] : ["false", "true"];
  const next = (PAIRS.find((pair) => pair.includes(fold(word))) ?? fallback)[done ? 1 : 0];
  if (/^[A-Z][^a-z]*$/.test(word)) return next.toUpperCase();
  return /^[A-Z]/.test(word) ? next.charAt(0).toUpperCase() + next.slice(1) : next;
}
