import type { Files } from "./place.ts";

export const MODULES = 40;
export const CHECK = "node test/modules.test.js";

/** What a fresh context reads before it works: about 3,300 tokens each. */
export const READING = ["docs/design.md", "docs/conventions.md", "docs/api.md"];

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

/** About 500 tokens. */
export function moduleText(client: "legacy" | "modern"): string {
  const getter = (at: number) =>
    `export const get${at} = (id) => ${client}.get(\`/items/${at}/\${id}\`, { retries: 2 });`;
  return `export const client = "${client}";\n${lines(20, getter)}`;
}

const TEST = `import assert from "node:assert";
import test from "node:test";
for (let at = 10; at < ${10 + MODULES}; at++)
  test(\`module \${at} uses the modern client\`, async () => {
    assert.equal((await import(\`../src/m\${at}.js\`)).client, "modern");
  });
`;

/** A project whose modules are to be moved from one client to another. Each has a test, which fails. */
export function project(): Files {
  const rule = (at: number) =>
    `- Rule ${at}: a caller of endpoint ${at * 7} retries twice, then reports the status code.`;
  return Object.fromEntries([
    ["package.json", '{ "type": "module" }\n'],
    ["test/modules.test.js", TEST],
    ...READING.map((path) => [path, `${lines(150, rule)}End of ${path}.\n`]),
    ...Array.from({ length: MODULES }, (_, at) => [`src/m${10 + at}.js`, moduleText("legacy")]),
  ]);
}

export const JOB = { objective: "Move every module in src/ from the legacy client to the modern one.", check: CHECK };

/** As a careful agent runs the tests: for the counts alone. */
export const RUN_TESTS = `${CHECK} | grep -E '^(#|ℹ) (tests|pass|fail) '`;
