import { join } from "node:path";
import { expect, test } from "vitest";
import { detectChecks } from "../../src/verify/detect.ts";
import { scratchDir } from "../support/scratch.ts";

const commandsIn = (files) => detectChecks(scratchDir(files))?.commands ?? null;
const AGENTS =
  "# Project\n\n## Validation\n\n- Tests: `npm run unit`\n\n* **Typecheck:** `npx tsc`\n- Dev: `npm start`\n";
const JEST = '{"scripts":{"test":"jest"}}';

test.each([
  ["plainly", "AGENTS.md", AGENTS],
  ["in another case", "agents.MD", AGENTS],
  ["with a byte-order mark and CRLF", "AGENTS.md", `\ufeff${AGENTS.slice(26).replaceAll("\n", "\r\n")}`],
  ["as UTF-16", "AGENTS.md", Buffer.from(`\ufeff${AGENTS}`, "utf16le")],
  ["as big-endian UTF-16", "AGENTS.md", Buffer.from(`\ufeff${AGENTS}`, "utf16le").swap16()],
])("AGENTS.md saved %s comes before the manifest", (_, name, content) => {
  const found = detectChecks(scratchDir({ [name]: content, "package.json": JEST }));
  expect(found).toEqual({ commands: ["npm run unit", "npx tsc"], source: name });
});

test.each([
  "- Run tests: `go test ./...`",
  "- Run all tests with `go test ./...`.",
  "1. **Test**: `go test ./...`",
  "- `go test ./...` - run the tests",
  "| Test | `go test ./...` |",
  "## Testing\n\n```sh\n# All of them\n$ go test ./...\ngo test -run TestOne ./pkg\n```",
  "## Commands\n\n```bash\ngo build\ngo test ./...   # run tests\n```",
])("AGENTS.md may say %j", (text) => {
  expect(commandsIn({ "AGENTS.md": text })).toEqual(["go test ./..."]);
});

test.each([
  "- Tests: `[test command]`",
  "- Tests: `pytest <file>`",
  "- Tests: `jest --watch`\n- Lint: `eslint --fix .`",
  "<!-- \n- Tests: `make old`\n -->",
  "- Tests: `tests/`",
  "- Never run `npm run test:live`, which runs tests against production.",
  "## Testing\n```sh\nnpm install\ndocker compose up\n```",
])("AGENTS.md that says %j gives no check", (text) => {
  expect(commandsIn({ "AGENTS.md": text })).toBeNull();
});

test("AGENTS.md that names no test command does not displace the tests", () => {
  expect(commandsIn({ "AGENTS.md": "- Lint: `npm run lint`", "package.json": JEST })).toEqual([
    "npm run lint",
    "npm test",
  ]);
});

test.each([
  [{ "package.json": `\ufeff${JEST}` }, "npm test"],
  [{ "package.json": JEST, "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": JEST, "bun.lock": "" }, "bun run test"],
  [{ "tests/test_a.py": "" }, "python3 -m pytest"],
  [{ "setup.py": "", "tests/parser/test_a.py": "" }, "python3 -m pytest"],
  [{ "setup.py": "", "sums/__init__.py": "", "sums/tests/test_a.py": "" }, "python3 -m pytest"],
  [{ "go.mod": "", "tests/scripts/test_a.py": "" }, "go test ./..."],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run python -m pytest"],
  [{ "go.mod": "" }, "go test ./..."],
  [{ "Cargo.toml": "" }, "cargo test"],
  [{ "pom.xml": "", mvnw: "" }, "./mvnw -B test"],
  [{ Makefile: "test := 1\r\ncheck: all\r\n" }, "make check"],
])("%j gives %s", (files, command) => {
  expect(commandsIn(files)).toEqual([command]);
});

test.each(['echo "Error: no test specified" && exit 1', "true", "exit 0", ""])(
  "the script %j is a placeholder",
  (script) => {
    expect(commandsIn({ "package.json": JSON.stringify({ scripts: { test: script } }) })).toBeNull();
  },
);

test("a package in a monorepo takes its manager from the root", () => {
  const root = scratchDir({ "yarn.lock": "", "packages/a/package.json": JEST });
  expect(detectChecks(join(root, "packages/a")).commands).toEqual(["yarn test"]);
});
