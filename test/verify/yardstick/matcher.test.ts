import { expect, test } from "vitest";
import { commandCheck } from "../../../src/goal/input/checks.ts";
import { yardstickMatcher } from "../../../src/verify/yardstick/index.ts";

const matcher = (commands, globs = []) => yardstickMatcher({ checks: commands.map(commandCheck), globs });
const words = (text) => text.trim().split(/\s+/);

test("tests, what goes with them and runner configuration belong", () => {
  const paths =
    words(`test/a.js src/a.test.tsx src/a.spec.ts pkg/__tests__/a.js src/__snapshots__/a.snap src/setupTests.ts
    test_a.py a_test.py conftest.py pytest.ini a_test.go pkg/testdata/in.txt tests/a.rs .cargo/config.toml
    src/test/java/A.java .mvn/maven.config jest.config.js packages/a/vitest.config.mts out.golden`);
  expect(paths.filter(matcher([]))).toEqual(paths);
});

test("source, documents, installed packages and build output do not", () => {
  const paths =
    words(`src/contest.js src/latest.py src/goal/spec.ts specs/auth.md package.json src/main/java/LoadTest.java
    node_modules/a/test/a.js .venv/lib/a/tests/a.py tests/__pycache__/a.pyc dist/a.test.js target/test-classes/A.class
    eslint.config.js`);
  expect(paths.filter(matcher(["npm test"]))).toEqual([]);
});

test("files that hold keys do not, so that ignored ones stay out of snapshots", () => {
  expect(words(".npmrc tests/.env e2e/.env.local test/credentials.json test/a.pem").filter(matcher([]))).toEqual([]);
});

test.each([
  ["CI=1 timeout 5m bash -c 'cd tools && ./verify.sh > log'", "tools/verify.sh"],
  ['node "my checks/run.js"', "my checks/run.js"],
  ["npx jest --config=ci/jest.json", "ci/jest.json"],
  ["uv run pytest checks/api.py::test_one", "checks/api.py"],
  ["npx eslint .", "eslint.config.js"],
])("%s is judged by %s", (command, path) => {
  expect([matcher([])(path), matcher([command])(path)]).toEqual([false, true]);
});

test("the user's globs add and take out", () => {
  const matches = matcher([], ["!test/generated", "bench/*.json", "dist/golden.js"]);
  const paths = ["bench/a.json", "dist/golden.js", "test/a.js", "test/generated/a.js"];
  expect(paths.filter(matches)).toEqual(paths.slice(0, 3));
});
