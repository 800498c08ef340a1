import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { project } from "../support/goal.ts";

async function inShell(shell) {
  const place = project({ "GOAL.md": "" });
  place.write({ script: (await place.goal("completion", shell)).stdout });
  return (...args) => execFileSync(shell, args, { cwd: place.dir, env: place.env, encoding: "utf8", timeout: 60_000 });
}

test("fish completes commands, flags and files", async () => {
  const fish = await inShell("fish");
  const offered = (line) => fish("-c", `source script; complete -C '${line}'`);
  expect(offered("goal resu")).toBe("resume\tgo on; a limit given here is the new total\n");
  expect(offered("goal status --i")).toBe("--id\twhich goal (default: this folder's)\n");
  expect(offered("goal follow GO")).toBe("GOAL.md\n");
});

test("zsh completes commands, flags and files", async () => {
  const zsh = await inShell("zsh");
  // Types into a real line editor. `goal` prints the words that it ends up with.
  const typed = zsh(
    "-fc",
    String.raw`zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell 'autoload -U compinit; compinit -u -D; source ./script; goal() { print "<$*>" }; print READY$?'
    zpty -r shell seen '*READY0*'
    zpty -w shell $'goal foll\tGO\t--max-co\t5; print END$?'
    zpty -r shell seen '*END0*'; print -r -- $seen`,
  );
  expect(typed).toContain("<follow GOAL.md --max-cost 5>");
});
