import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { put } from "./case.ts";
import { prepared, tryAll } from "./trial.ts";

tryAll("pytest");

const SOURCE = "src/sums/__init__.py";
const RIGHT = "def add(a, b):\n    return a + b\n";
const WRONG = RIGHT.replace("+", "-");

/** A project as `pip install -e .` leaves it: the virtual environment names the folder's own `src`. */
function installedEditable(source, ...turns) {
  const files = {
    "pyproject.toml": "",
    ".gitignore": ".venv/\n__pycache__/\n",
    [SOURCE]: source,
    "tests/test_sums.py": "from sums import add\n\ndef test_add():\n    assert add(1, 2) == 3\n",
  };
  const setup = `python3 -m venv --without-pip --system-site-packages .venv
    echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/sums.pth"`;
  return prepared({ project: { tool: "pytest", files, check: ".venv/bin/python -m pytest" }, setup, turns });
}

test.each([
  ["mends", WRONG, RIGHT, "complete"],
  ["breaks", RIGHT, WRONG, "budget_limited"],
])(
  "with an editable install, work in a worktree that %s the code is judged on that code",
  async (_, was, is, status) => {
    const p = await installedEditable(was, put({ [SOURCE]: `${is}# Changed\n` }));
    const { all } = await p.run("--worktree", "--max-turns", "1");
    expect(await p.status(), all).toMatchObject({ status, checks: [{ tests: { failed: is === WRONG ? 1 : 0 } }] });
  },
);

test("with an editable install, the original tests reach a module that has moved", async () => {
  const tests = "from sums.plus import add\n\ndef test_add():\n    assert add(1, 2) == 3\n";
  const p = await installedEditable("", "true");
  await p.sh(put({ "src/sums/adding.py": WRONG, "tests/test_sums.py": tests.replace("plus", "adding") }));
  const move = `rm src/sums/adding.py\n${put({ "src/sums/plus.py": RIGHT, "tests/test_sums.py": tests })}\n${CLAIM}`;
  const { code, all } = await p.goal("run", "Move and mend it", "--max-turns", "1", ...scripted(move).flags);
  expect(code, all).toBe(0);
});

test("an edit that keeps the file's size and time is not hidden by cached bytecode", async () => {
  const keepingTime = `cp -p ${SOURCE} "$HOME/was"\n${put({ [SOURCE]: RIGHT })}\ntouch -r "$HOME/was" ${SOURCE}`;
  const p = await installedEditable(WRONG, keepingTime);
  const { code, all } = await p.run("--max-turns", "1");
  expect(code, all).toBe(0);
});
