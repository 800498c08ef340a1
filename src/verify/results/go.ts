import { join } from "node:path";
import type { Env } from "../../process/types.ts";
import { parseTable } from "../tables.ts";
import { fileText } from "../text.ts";
import { DID_NOT_LOAD, type Reader, type Run, Tally } from "./tally.ts";

/**
 * GOFLAGS under which `go test` names the tests that pass. Other go commands ignore `-test.v`, unlike `-v`.
 * The variable hides what `go env -w` saved, so that is carried over.
 */
export function verboseGoFlags(env: Env): string {
  const home = env.HOME ?? "";
  const config =
    process.platform === "darwin"
      ? join(home, "Library/Application Support")
      : env.XDG_CONFIG_HOME || join(home, ".config");
  const own = env.GOFLAGS || /^GOFLAGS=(.*)/m.exec(fileText(env.GOENV || join(config, "go/env")) ?? "")?.[1];
  return own ? `-test.v=true ${own}` : "-test.v=true";
}

export function goTest(tally: Tally, { command }: Run): Reader {
  const tests = new Tally();
  const all = new Tally();
  let verbose = false;
  let terse = false;
  return {
    line(raw) {
      const text = raw.startsWith('{"Time":') ? String(parseTable(raw)?.Output ?? "").trimEnd() : raw;
      if (text.startsWith("=== RUN ")) verbose = true;
      const [, result, name = ""] = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(text) ?? [];
      if (result) tests.count({ [result === "PASS" ? "passed" : result === "FAIL" ? "failed" : "skipped"]: 1 });
      if (result === "FAIL") tests.name(name);

      const [, status, pkg = "", rest = ""] = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/.exec(text) ?? [];
      if (!status) return;
      const counts = tests.result();
      for (const test of counts?.failing ?? []) {
        if (!counts?.failing.some((other) => other.startsWith(`${test}/`))) all.name(`${pkg}.${test}`);
      }
      if (status === "FAIL" && !counts?.failed) all.name(pkg, DID_NOT_LOAD);
      if (!rest.includes("[")) terse = true;
      tests.names.clear();
      all.count({});
      all.take(tests);
    },
    end() {
      // A script may set GOFLAGS itself, and then silence says nothing about how many tests ran.
      const isDirect = /\bgo test\b/.test(command) && !/GOFLAGS|-v=false/.test(command);
      if (verbose || isDirect || !terse) tally.take(all);
    },
  };
}
