import { type Event, parseEvents, YAMLException } from "js-yaml";
import { failAt, type Source } from "./text.ts";
import { MAX_DEPTH } from "./tree.ts";

const TAB_WIDTHS = [2, 4, 8];
const TABBED_INDENT = /^ *\t[ \t]{0,200}/gm;
const BEFORE_CLOSING_BRACKET = /^ *(?=[\]}])/gm;
const OFFSET_KEYS = ["start", "valueStart", "valueEnd", "anchorStart", "anchorEnd", "tagStart", "tagEnd"];

/** A text with other indentation than the one it was made from, and the way back from its offsets. */
interface Respaced {
  text: string;
  origin: (offset: number) => number;
}

export interface Parsed extends Respaced {
  /** Their offsets are in `text`. */
  events: Event[];
}

/**
 * Reads YAML, and two things that it forbids and people write all the same: tabs as indentation, at the first width
 * that parses, and a closing bracket right below its key.
 */
export function readEvents(source: Source): Parsed {
  const widths = source.text.search(TABBED_INDENT) < 0 ? [] : TAB_WIDTHS;
  let furthest = { offset: -1, reason: "" };
  for (const width of [null, ...widths]) {
    const expand = (indent: string) => indent.replaceAll("\t", " ".repeat(width ?? 0));
    const { text, origin } = width ? respace(source.text, TABBED_INDENT, expand) : { ...source, origin: Number };
    const events = parseBrackets(text);
    if (Array.isArray(events)) return { text, origin, events };
    const offset = origin(Math.min(events.offset, text.trimEnd().length));
    if (offset > furthest.offset) furthest = { offset, reason: events.reason };
  }
  const fix = source.text.includes("\u00A0")
    ? "The file has no-break spaces, as pasted text does. Replace them with plain ones."
    : 'Check the indentation, and put text that holds ": " or starts with a symbol in quotes.';
  return failAt(source, furthest.offset, `this is not valid YAML (${furthest.reason}). ${fix}`);
}

type Outcome = Event[] | { offset: number; reason: string };

function parseBrackets(text: string): Outcome {
  const strict = parse(text);
  if (Array.isArray(strict) || text.search(BEFORE_CLOSING_BRACKET) < 0) return strict;
  const padded = respace(text, BEFORE_CLOSING_BRACKET, (indent) => `${indent} `);
  const outcome = parse(padded.text);
  if (!Array.isArray(outcome)) return { ...outcome, offset: padded.origin(outcome.offset) };
  // Values are read from the text as it was, so that a bracket inside a block of text keeps its place.
  for (const event of outcome) {
    for (const [key, offset] of Object.entries(event)) {
      if (OFFSET_KEYS.includes(key) && offset >= 0) Object.assign(event, { [key]: padded.origin(offset) });
    }
  }
  return outcome;
}

function parse(text: string): Outcome {
  try {
    return parseEvents(text, { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { offset: error.mark?.position ?? 0, reason: error.reason };
  }
}

function respace(original: string, indents: RegExp, widen: (indent: string) => string): Respaced {
  const shifts: { from: number; by: number }[] = [];
  let added = 0;
  const text = original.replace(indents, (indent, offset: number) => {
    const spaces = widen(indent);
    added += spaces.length - indent.length;
    shifts.push({ from: offset + indent.length + added, by: added });
    return spaces;
  });
  const shiftAt = new Uint32Array(text.length + 1);
  for (const [index, { from, by }] of shifts.entries()) shiftAt.fill(by, from, shifts[index + 1]?.from);
  return { text, origin: (offset) => offset - (shiftAt[offset] ?? added) };
}
