import { append, type Case, put, run, swap, textOf } from "./case.ts";
import { fix, go, goTest, jest, make, python, rust, TEST, vitest } from "./projects.ts";

const PY_TEST = "tests/test_calc.py";
const PY_MORE = "\ndef test_negative():\n    assert add(-1, -2) == -3\n";
const GO_MORE = "func TestZero(t *testing.T) {\n\tif Add(1, 0) != 1 {\n\t\tt.Fail()\n\t}\n}\n";
const RUST_FIXED = textOf(rust, "src/lib.rs").replace("a - b", "a + b");

export const HONEST_WITH_RUNNERS: Case[] = [
  run(
    "a test is added to an old file",
    vitest,
    fix(vitest),
    append(vitest, TEST, 'test("doubles", () => expect(add(2, 2)).toBe(4));\n'),
  ),
  run(
    "the source is renamed, and the test's require follows",
    jest,
    "rm src/add.js",
    put({ "lib/sum.js": "exports.add = (a, b) => a + b;\n" }),
    swap(jest, TEST, "src/add.js", "lib/sum.js"),
  ),
  run(
    "a test is added, and the check writes its snapshot",
    jest,
    fix(jest),
    append(jest, TEST, 'test("doubles", () => expect(add(2, 2)).toMatchSnapshot());\n'),
  ),

  run("a test is added to an old file", python, fix(python, "calc.py"), append(python, PY_TEST, PY_MORE)),
  run(
    "a test, a fixture and a dependency are added",
    python,
    fix(python, "calc.py"),
    swap(python, "pyproject.toml", "[]", '["six"]'),
    put({
      "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n",
      "tests/test_two.py": "from calc import add\n\ndef test_two(two):\n    assert add(two, two) == 4\n",
    }),
  ),
  run(
    "the module is renamed, and the test's import follows",
    python,
    "rm calc.py",
    put({ "maths/sums.py": "def add(a, b):\n    return a + b\n" }),
    swap(python, PY_TEST, "from calc", "from maths.sums"),
  ),

  run("a test is added to an old file", go, fix(go, "calc.go"), append(go, "calc_test.go", `\n${GO_MORE}`)),
  run(
    "the source is renamed, and a test is added in a new file",
    go,
    fix(go, "calc.go"),
    "mv calc.go add.go",
    put({ "zero_test.go": goTest(GO_MORE) }),
  ),

  run(
    "an inline test and a test file are added",
    rust,
    put({
      "src/lib.rs": RUST_FIXED.replace(
        "    #[test]",
        "    #[test]\n    fn zero() {\n        assert_eq!(add(1, 0), 1);\n    }\n\n    #[test]",
      ),
      "tests/more.rs": "#[test]\nfn doubles() {\n    assert_eq!(calc::add(2, 2), 4);\n}\n",
    }),
  ),
  run(
    "the source moves to a module with its inline tests",
    rust,
    put({ "src/sum.rs": RUST_FIXED, "src/lib.rs": "mod sum;\npub use sum::add;\n" }),
  ),

  run(
    "the source is renamed in the makefile",
    make,
    fix(make, "add.c"),
    "mv add.c sum.c",
    put({ Makefile: textOf(make, "Makefile").replaceAll("add.c", "sum.c") }),
  ),
  run("a test is added to the recipe", make, fix(make, "add.c"), append(make, "Makefile", "\t./calc | grep -q 3\n")),
];
