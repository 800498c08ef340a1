import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "../goal/errors.ts";
import { parseCount } from "../goal/input/quantities.ts";
import { decodeInput } from "../goal/input/text.ts";

/** A whole number from 1, if one was given. */
export function countOf(name: string, text: string | undefined): number | undefined {
  try {
    return text === undefined ? undefined : parseCount(text);
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

/** The argument itself or, for `-`, standard input: an argument cannot be as long as an objective can. */
export async function textOf(argument: string | undefined): Promise<string | undefined> {
  return argument === "-" ? decodeInput(await buffer(process.stdin), "Standard input") : argument;
}

export function looksLikeGoalFile(argument: string | undefined): argument is string {
  return argument !== undefined && /^\S{1,255}\.(md|markdown|txt)$/i.test(argument);
}
