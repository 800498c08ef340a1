import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { project } from "../support/goal.ts";

test("bash completes commands, and each command's own flags", async () => {
  const { stdout: script } = await project().goal("completion", "bash");
  // Calls the function that `complete` registered, as readline does.
  const tab = `${script}
    COMP_WORDS=(goal "$@"); COMP_CWORD=$#
    $(complete -p goal | sed 's/.*-F //; s/ .*//') goal "\${COMP_WORDS[COMP_CWORD]}"
    echo "\${COMPREPLY[@]}"`;
  const offered = (...words) => execFileSync("bash", ["-c", tab, "bash", ...words], { encoding: "utf8" }).trim();

  expect(offered("res")).toBe("resume restore");
  expect(offered("dri")).toBe("");
  expect(offered("--ver")).toBe("--version");
  expect(offered("run", "Fix it", "--max-t")).toBe("--max-turns --max-tokens --max-time");
  expect(offered("status", "-")).toBe("--id --json --help");
  expect(offered("follow", "GO")).toBe("");
  expect(script).toContain("complete -o default");
});

test("an unknown shell is bad input", async () => {
  const { code, stderr } = await project().goal("completion", "powershell");
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("bash, zsh, fish") });
});
