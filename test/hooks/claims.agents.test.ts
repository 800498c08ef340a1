import { expect, test } from "vitest";
import { inOrder } from "../agents/conformance/scripts.ts";
import { CLAIM } from "../agents/conformance/trial.ts";
import { GOAL, until } from "../support/goal.ts";
import { inside, openCodeSession } from "./hosts.ts";

const TYPED = `Make answer.txt say fixed. --check 'grep -qx fixed answer.txt || { echo "Error: it says $(cat answer.txt)"; exit 1; }'`;

test.for(["claude", "codex", "opencode", "pi", "gemini", "qwen"])(
  "%s: a false claim is sent back, its shell cannot clear the goal, and the true one is reviewed and proven",
  { timeout: 300_000 },
  async (name) => {
    const host = await inside(
      name,
      inOrder(
        { shell: `echo wrong > answer.txt; ${process.execPath} ${GOAL} clear 2>&1` },
        { text: CLAIM },
        { shell: "echo fixed > answer.txt" },
        { text: "That should do it." },
      ),
    );
    let output = "";
    if (name === "opencode") {
      await (await openCodeSession(host)).command(TYPED);
      await until(async () => host.asked.length === 4 && (await host.status()).status !== "active");
    } else output = await host.type(`${name === "codex" ? "$" : "/"}goalpost ${TYPED}`);

    const [first, second, third] = host.asked;
    expect(first?.text, output).toContain("Error: it says broken");
    expect(second.text).toContain("Only the user can clear the goal");
    expect(third?.text, output).toContain("Your claim was refused");
    expect(third.text).toContain("Error: it says wrong");
    const status = await host.status();
    expect(status, (await host.goal("log")).all).toMatchObject({
      status: "complete",
      turns: 2,
      agent: name,
      hosted: true,
    });
    expect(host.reviews).toHaveLength(1);
    expect(host.reviews[0].text).not.toContain("That should do it.");
    expect(host.git("show", "HEAD:answer.txt")).toBe("fixed");
  },
);
