import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { project } from "./support.ts";

const PYTHON_SETUP = `python3 -m venv --without-pip .venv
echo "$PWD/src" > "$(echo .venv/lib/python*/site-packages)/__editable__.thing.pth"
printf '#!%s/.venv/bin/python\\nimport thing\\nprint(thing.WORD)\\n' "$PWD" > .venv/bin/say
chmod +x .venv/bin/say`;

test.each([
  ["an editable Python install", { "src/thing.py": 'WORD = "original"' }, PYTHON_SETUP, ".venv/bin/say"],
  [
    "make and an ignored build",
    { "in.txt": "original", ".gitignore": "out\n", Makefile: "out/a: in.txt\n\tmkdir -p out; cp in.txt out/a\n" },
    "true",
    "make -s && cat out/a",
  ],
  [
    "Go",
    {
      "go.mod": "module thing\ngo 1.18\n",
      "a_test.go": 'package a\nimport "testing"\nfunc Test_original(t *testing.T) {}\n',
    },
    "true",
    "go test -v ./...",
  ],
  [
    "Cargo",
    { "src/lib.rs": "#[test]\nfn original() {}\n", "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n' },
    "true",
    "cargo test --offline",
  ],
])("a copy runs its own files with %s", async (_, files, setup, check) => {
  const p = project(files);
  const { PATH, RUSTUP_HOME = `${homedir()}/.rustup` } = process.env;
  const env = { ...p.env, PATH, RUSTUP_HOME, GOTOOLCHAIN: "local", GOPROXY: "off" };
  const sh = (script, cwd) => execFileSync("sh", ["-ec", script], { cwd, env, stdio: "pipe" }).toString();
  sh(setup, p.dir);
  const workspace = await p.workspace();
  const tree = await workspace.snapshot();
  p.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace("original", "changed")])));
  expect(sh(check, p.dir)).toContain("changed");
  const state = () => p.sh("find . -type f -exec cksum {} + | sort");
  const before = state();

  const copy = await workspace.copy(tree);
  onTestFinished(copy.remove);
  expect(sh(check, copy.dir)).toContain("original");
  expect(state()).toBe(before);
});
