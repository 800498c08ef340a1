import { globSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isTable, parseTable, type Table, valueAt } from "../tables.ts";
import { fileText } from "../text.ts";
import { recordFileEntry } from "./node-test.ts";
import { detached, type Reader, Tally } from "./tally.ts";

const MAX_PRINTED_XML = 4 * 1024 * 1024;

/** Collects the JUnit documents that a check prints. */
export function printedJUnit(documents: string[]): Reader {
  let lines: string[] = [];
  let closing: string | null = null;
  let size = 0;
  return {
    line(text) {
      const root = closing ? null : /^(?:<\?xml[^>]*>)?\s*<(testsuites?)[\s>]/.exec(text)?.[1];
      if (root) closing = `</${root}>`;
      if (!closing || size > MAX_PRINTED_XML) return;
      size += text.length + 32;
      lines.push(detached(text));
      if (!text.includes(closing)) return;
      documents.push(lines.join("\n"));
      [lines, closing] = [[], null];
    },
  };
}

/** Call before a run. The function returned gives the reports written since, so a stale one is never read. */
export function watchReports(glob: string, cwd: string): () => string[] {
  const stamps = () =>
    globSync(glob, { cwd, exclude: (path) => basename(path) === "node_modules" }).map((name) => {
      const path = resolve(cwd, name);
      return [path, statSync(path, { bigint: true, throwIfNoEntry: false })?.ctimeNs] as const;
    });
  const before = new Map(stamps());
  return () => stamps().flatMap(([path, stamp]) => (before.get(path) === stamp ? [] : (fileText(path) ?? [])));
}

/** The documents' test cases, and the first failures' messages. */
export async function readJUnit(documents: string[], cwd: string): Promise<{ tally: Tally; messages: string[] }> {
  const tally = new Tally();
  const messages: string[] = [];
  if (documents.length === 0) return { tally, messages };
  const { XMLParser } = await import("fast-xml-parser");
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "@", parseTagValue: false });

  function visit(suite: Table) {
    for (const child of [suite.testsuites, suite.testsuite].flat()) {
      if (child !== undefined) tally.count({});
      if (isTable(child)) visit(child);
    }
    for (const test of [suite.testcase].flat().filter(isTable)) {
      const [fault] = [test.failure ?? test.error].flat();
      const outcome = "skipped" in test ? "skipped" : fault === undefined ? "passed" : "failed";
      if (recordFileEntry(tally, String(test["@name"]), outcome, cwd)) continue;
      tally.count({ [outcome]: 1 });
      if (outcome !== "failed") continue;
      tally.name([test["@classname"], test["@name"]].filter(Boolean).join("."));
      const message = valueAt(fault, "@message") ?? valueAt(fault, "#text") ?? fault;
      if (typeof message === "string" && messages.length < 10) messages.push(message);
    }
  }

  for (const document of documents) visit(parseTable(document, (xml) => parser.parse(xml)) ?? {});
  return { tally, messages };
}
