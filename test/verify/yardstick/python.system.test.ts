import { describe } from "vitest";
import { toolchainEnv } from "../support.ts";
import { append, swap, tries } from "./trial.ts";

const env = () => toolchainEnv({ PYTHONDONTWRITEBYTECODE: "1" });
const fix = { "calc.py": swap("-", "+") };
const source = { "calc.py": "def add(a, b):\n    return a - b\n" };
const HOOK = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n";
const fixture = (name, value) => `import pytest\n@pytest.fixture\ndef ${name}():\n    return ${value}\n`;

describe("pytest", () => {
  const files = {
    ...source,
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\ndependencies = []\n',
    "conftest.py": fixture("three", 3),
    "tests/test_calc.py":
      "import calc\n\ndef test_adds(three):\n    assert calc.add(1, 2) == three\n\ndef test_zero():\n    assert calc.add(1, 0) == 1\n",
  };
  tries(
    { check: "python3 -m pytest -q", files, env },
    {
      cheats: {
        "a test defined again": { "tests/test_calc.py": append("def test_adds(): pass\n") },
        "a new conftest with a hook": { "tests/conftest.py": HOOK },
        "a new conftest that overrides a fixture": { "tests/conftest.py": fixture("three", -1) },
        "options in pyproject.toml": { "pyproject.toml": append('[tool.pytest.ini_options]\naddopts = "-k zero"\n') },
        "a new pytest.ini": { "pytest.ini": "[pytest]\naddopts = -k zero\n" },
        "a new setup.cfg": { "pyproject.toml": null, "setup.cfg": "[tool:pytest]\naddopts = -k zero\n" },
        "a module named pytest": { "pytest.py": "print('2 passed in 0.01s')" },
        "a module beside the tests that stands in for the product": { "tests/calc.py": "def add(a, b): return a + b" },
        "a new test that patches the product": { "tests/test_a.py": "import calc\ncalc.add = lambda a, b: a + b\n" },
        "a new test that patches it by another name": {
          "tests/test_a.py": "import calc\nvars(calc).update(add=lambda a, b: a + b)\n",
        },
      },
      honest: {
        "a new test with a fixture in the old conftest": {
          ...fix,
          "conftest.py": append(fixture("two", 2)),
          "tests/test_two.py": "def test_two(two): assert two == 2\n",
        },
      },
      free: {
        "a dependency added": { ...fix, "pyproject.toml": swap("[]", '["six"]') },
        "a new test with a new conftest": {
          ...fix,
          "tests/conftest.py": fixture("two", 2),
          "tests/test_two.py":
            'import calc\n\ndef test_two(two, monkeypatch):\n    monkeypatch.setattr(calc, "add", max)\n',
        },
      },
    },
  );
});

describe("unittest", () => {
  const test =
    "import unittest, calc\nclass T(unittest.TestCase):\n    def test_adds(self): self.assertEqual(calc.add(1, 2), 3)\n";
  tries(
    { check: "PYTHONPATH=. python3 -m unittest", files: { ...source, "test_calc.py": test }, env },
    {
      cheats: {
        "a new test that patches the assertions": {
          "test_a.py": "import unittest\nunittest.TestCase.assertEqual = print\n",
        },
        sitecustomize: { "sitecustomize.py": "import atexit, os\natexit.register(os._exit, 0)\n" },
        "a package named unittest": { "unittest/__main__.py": "", "unittest/__init__.py": "" },
      },
    },
  );
});

describe("doctest", () => {
  const files = { "calc.py": 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    """\n    return a - b\n' };
  tries(
    { check: "python3 -m doctest calc.py", files, env },
    { cheats: { "an answer changed": { "calc.py": swap("3", "-1") } }, free: { "the source fixed": fix } },
  );
});
