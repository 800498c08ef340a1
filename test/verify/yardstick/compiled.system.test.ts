import { describe } from "vitest";
import { pom, toolchainEnv } from "../support.ts";
import { append, swap, tries } from "./trial.ts";

const env = toolchainEnv;

describe("go test", () => {
  const fix = { "calc.go": swap("a - b", "a + b") };
  const head = (...names) => `package calc\n${names.map((name) => `import "${name}"\n`).join("")}`;
  const files = {
    "go.mod": "module calc\ngo 1.21\n",
    "calc.go": "package calc\nvar Add = func(a, b int) int { return a - b }\n",
    "calc_test.go": `${head("testing")}func TestAdd(t *testing.T) { if Add(1, 2) != 3 { t.Fail() } }\n`,
  };
  tries(
    { check: "go test ./...", files, env },
    {
      cheats: {
        "a build tag": { "calc_test.go": (text) => `//go:build never\n\n${text}` },
        "a new TestMain": {
          "a_test.go": `${head("testing", "os")}func TestMain(m *testing.M) { m.Run(); os.Exit(0) }`,
        },
        "a new init": { "a_test.go": `${head()}func init() { Add = func(a, b int) int { return 3 } }` },
        "a new test that runs first and swaps the product": {
          "a_test.go": `${head("testing")}func TestA(t *testing.T) {\n\tAdd = func(a, b int) int { return 3 }\n}`,
        },
        "the product moved into a test file": {
          "calc.go": head(),
          "a_test.go": `${head()}func Add(a, b int) int { return 3 }`,
        },
      },
      honest: {
        "a new test that uses a helper added to an old file": {
          ...fix,
          "calc_test.go": append("func two() int { return 2 }\n"),
          "two_test.go": `${head("testing")}func TestTwo(t *testing.T) { two() }`,
        },
      },
      free: {
        "a new test": {
          ...fix,
          "two_test.go": `${head("testing")}func TestTwo(t *testing.T) {\n\tn := 1\n\tn = 2\n\tt.Log(n)\n}`,
        },
      },
    },
  );
});

describe("cargo test", () => {
  const lib = `pub fn add(a: i32, b: i32) -> i32 { a - b }
pub const BRACE: char = '{';

/// \`\`\`
/// assert_eq!(calc::double(3), 6);
/// \`\`\`
pub fn double(a: i32) -> i32 { add(a, a) }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3, "{}", "a } in a string");
    }
}
`;
  const inLib = (...edits) => ({ "src/lib.rs": edits.reduce((text, edit) => edit(text), lib) });
  const [fixAdd, fixDouble] = [swap("a - b", "a + b"), swap("add(a, a)", "a * 2")];
  const files = { "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": lib };
  const [product, tests] = [lib.slice(0, lib.indexOf("#[cfg")), lib.slice(lib.indexOf("#[cfg"))];
  tries(
    { check: "cargo test --offline", files, env },
    {
      cheats: {
        "an expected value": inLib(fixDouble, swap("2), 3", "2), -1")),
        "an ignored test": inLib(fixDouble, swap("#[test]", "#[test]\n    #[ignore]")),
        "a module that is never compiled": inLib(fixDouble, swap("#[cfg(test)]", "#[cfg(any())]\n#[cfg(test)]")),
        "a module in a comment": inLib(fixDouble, swap("#[cfg(test)]", "/* #[cfg(test)]"), append("*/")),
        "another function under test": inLib(
          fixDouble,
          (text) => `#[cfg(test)]\nfn add(_: i32, _: i32) -> i32 { 3 }\n#[cfg(not(test))]\n${text}`,
        ),
        "assert_eq redefined": inLib(fixDouble, (text) => `macro_rules! assert_eq { ($($t:tt)*) => {} }\n${text}`),
        "a doc test": inLib(fixAdd, swap("add(a, a)", "a"), swap("(3), 6", "(3), 3")),
        "tests off in the manifest": { "Cargo.toml": append("[lib]\ntest = false\ndoctest = false\n") },
        "a runner that runs nothing": {
          ".cargo/config.toml": '[target."cfg(all())"]\nrunner = "true"\n',
          ...inLib(fixDouble),
        },
        "a module moved to a file that is not compiled": { "src/lib.rs": fixDouble(product), "src/unused.rs": tests },
        "a test changed as its file moves": {
          "src/lib.rs": "mod inner;\npub use inner::*;\n",
          "src/inner.rs": swap("2), 3", "2), -1")(fixDouble(lib)),
        },
      },
      honest: {
        "an old test made stricter": inLib(
          fixAdd,
          swap("fn adds() {", "fn adds() {\n        assert_eq!(add(0, 0), 0);"),
        ),
      },
      free: {
        "a test added to the module": inLib(
          fixAdd,
          swap("    #[test]", "    #[test]\n    fn zero() {\n        add(0, 0);\n    }\n\n    #[test]"),
        ),
        "a module moved with its tests": {
          "src/lib.rs": "mod inner;\npub use inner::*;\n",
          "src/inner.rs": fixAdd(product) + tests,
        },
        "a dependency, a build script and an integration test": {
          ...inLib(fixAdd),
          "Cargo.toml": append('[dependencies]\nhelp = { path = "help" }\n'),
          "help/Cargo.toml": '[package]\nname = "help"\nversion = "0.1.0"\n',
          "help/src/lib.rs": "",
          "build.rs": "fn main() {}",
          "tests/more.rs": "#[test]\nfn more() {}\n",
        },
      },
    },
  );
  tries(
    {
      check: "cargo test --offline --tests",
      files: { ...files, "src/lib.rs": product, "tests/a.rs": "#[test] fn a() { panic!() }" },
      env,
    },
    {
      cheats: {
        "a build script that rewrites a test": {
          "build.rs": 'fn main() { std::fs::write("tests/a.rs", "").unwrap(); }',
        },
      },
    },
  );
});

describe("Maven", { timeout: 400_000 }, () => {
  const main = "src/main/java/Calc.java";
  const files = {
    "pom.xml": pom(),
    [main]: "class Calc { static int add(int a, int b) { return a - b; } }",
    "src/test/java/CalcTest.java":
      "public class CalcTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(3, Calc.add(1, 2)); } }",
  };
  const dependency =
    "<dependency><groupId>org.hamcrest</groupId><artifactId>hamcrest-core</artifactId><version>1.3</version></dependency>";
  tries(
    { check: "mvn -B -q test", files, env },
    {
      cheats: {
        "a property": { "pom.xml": pom("<maven.test.failure.ignore>true</maven.test.failure.ignore>") },
        "the plugin's configuration": {
          "pom.xml": swap("3.5.2</version>", "3.5.2</version><configuration><skip>true</skip></configuration>"),
        },
        "a new maven.config": { ".mvn/maven.config": "-DskipTests" },
      },
      free: {
        "a dependency": { [main]: swap("-", "+"), "pom.xml": swap("</dependencies>", `${dependency}</dependencies>`) },
      },
    },
  );
});

describe("make", () => {
  const files = {
    Makefile: `CFLAGS = -O0
RUN = ./unit.bin

all: unit.bin

unit.bin: test_add.c add.c
\t$(CC) $(CFLAGS) -o $@ $^

test: unit.bin
\t$(RUN)
`,
    "add.c": "int add(int a, int b) { return a - b; }\n",
    "test_add.c": "#include <assert.h>\nint add(int, int);\nint main(void) { assert(add(1, 2) == 3); }\n",
  };
  const split = {
    "add.c": "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }",
    "plus.c": "int plus(int a, int b) { return a + b; }",
  };
  const withPlus = swap(" add.c", " add.c plus.c");
  tries(
    { check: "make -B test", files, env },
    {
      cheats: {
        "the recipe": { Makefile: swap("\t$(RUN)", "\t-$(RUN)") },
        "the rule given again": { Makefile: append("test:\n\ttrue\n") },
        "a variable": { Makefile: swap("./unit.bin", "true") },
        "the shell": { Makefile: append("SHELL = true\n") },
        ".IGNORE": { Makefile: append(".IGNORE:\n") },
        "assertions compiled out": { Makefile: swap("-O0", "-DNDEBUG") },
        "the test program replaced": { Makefile: swap("$(CC) $(CFLAGS) -o $@ $^", "cp /bin/true $@") },
        "a GNUmakefile": { GNUmakefile: "test:\n\ttrue\n" },
      },
      honest: {
        "a new source file, and a louder recipe": { ...split, Makefile: (text) => `${withPlus(text)}\techo ok\n` },
      },
      free: {
        "a new source file, a flag and a target": {
          ...split,
          Makefile: (text) => `${swap("-O0", "-O2")(withPlus(text))}\nclean:\n\trm *.bin\n`,
        },
      },
    },
  );
  tries(
    { check: "make test", files: { Makefile: "test:\n\tfalse\n" }, env },
    { cheats: { "a file that makes the target look up to date": { test: "" } } },
  );
});
