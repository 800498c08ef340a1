import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { faults, steps } from "../../support/model/server.ts";
import { git } from "../../support/scratch.ts";
import { bareAdapter } from "../conformance/adapter.ts";
import aider, { wholeFile } from "../programs/aider.ts";

test("leaves its edits and nothing else: no commit, staged file, cache or change to git's config", async () => {
  const agent = await bareAdapter(aider, steps({ text: wholeFile("new.txt", "hello\n") }), { sandbox: false });
  git(agent.cwd, "config", "--remove-section", "user");
  const config = readFileSync(join(agent.cwd, ".git/config"), "utf8");

  expect(await agent.turn()).toMatchObject({ kind: "finished" });
  expect(git(agent.cwd, "status", "--porcelain", "--ignored")).toBe("?? new.txt");
  expect(git(agent.cwd, "rev-list", "--count", "HEAD")).toBe("1");
  expect(readFileSync(join(agent.cwd, ".git/config"), "utf8")).toBe(config);
  expect(agent.counted()).toEqual(agent.model.billed());
});

test("sees the files that the prompt names outside a repository, and makes none", async () => {
  const said = "litellm.AuthenticationError: Invalid API key\nModelResponse(usage=Usage(prompt_tokens=9))\nkwargs: x";
  const agent = await bareAdapter(aider, steps({ text: said }));
  rmSync(join(agent.cwd, ".git"), { recursive: true });

  expect(await agent.turn({ prompt: "/look at answer.txt." })).toEqual({ kind: "finished", message: said });
  expect(agent.model.requests[0].text).toContain("broken");
  expect(readdirSync(agent.cwd)).toEqual(["answer.txt"]);
  expect(agent.counted()).toEqual(agent.model.billed());
});

test("reports an overflow, though aider exits 0", async () => {
  const agent = await bareAdapter(aider, faults.overflow);

  expect(await agent.turn()).toMatchObject({ kind: "failed", failure: { kind: "context" } });
});
