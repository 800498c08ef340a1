import { expect, test } from "vitest";
import { isAlive } from "../process/support.ts";
import { until } from "../support/goal.ts";
import { CLAIM, CTRL_C, CTRL_D, CTRL_U, ESC, scripted } from "./support.ts";

const WAITS = `echo "At work in turn $GOAL_TURN"; gate finish; ${CLAIM}`;

test("a goal typed into the view runs to its proof, and rings once", async () => {
  const place = scripted(WAITS);
  const view = await place.open();
  await view.shows("This folder has no goal yet.");
  view.enter(`/goal Don't forget the "done" file ${place.typedFlags} --max-turns 7`);
  const screen = await view.shows(/▸ At work in turn 1 \(\d+s ago\)/);
  expect(screen).toContain("1 / 7 turns");
  expect(screen).toContain("✗ test -e done");
  expect(await place.status()).toMatchObject({ objective: `Don't forget the "done" file`, running: true });
  expect(view.seen.bells).toBe(0);

  place.release("finish");
  await view.shows("✓ complete");
  await view.shows("/report shows the evidence");
  expect(view.seen.bells).toBe(1);
  view.enter("/report");
  await view.shows("is **complete**");
  view.type(CTRL_D);
  expect(await view.exited).toBe(0);
  expect(view.screen().join("\n")).toMatch(/^Goal \w+ is complete/);
});

test("goals from another terminal show up, one after the other, and ring only if they asked to", async () => {
  const place = scripted(CLAIM);
  const view = await place.open();
  await place.run("The first goal");
  await view.shows(/✓ complete[\s\S]*│ The first goal[\s\S]*The goal is complete/);
  await place.goal("run", "The second goal", "--agent-cmd", "true", "--check", "false", "--notify", "none");
  await view.shows(/blocked \(stalled\)[\s\S]*│ The second goal[\s\S]*The goal is blocked/);
  expect(view.seen.bells).toBe(1);
});

test("a draft holds back the next turn, which then hears it", async () => {
  const place = scripted('cat > "prompt-$GOAL_TURN"; echo "Turn $GOAL_TURN is on"; gate "go-$GOAL_TURN"');
  await place.run("Write prompts down", "--detach");
  const view = await place.open();
  await view.shows("Turn 1 is on");
  view.type("use 中文 names");
  await view.shows("› use 中文 names");
  place.release("go-1");
  await view.shows("You are typing");
  expect((await place.status()).turns).toBe(1);
  view.enter("");
  await view.shows("Turn 2 is on");
  expect(place.read("prompt-2")).toContain("use 中文 names");

  view.type("never mind");
  await view.shows("› never mind");
  place.release("go-2");
  await view.shows("You are typing");
  view.type(CTRL_U);
  await view.shows("Turn 3 is on");
  expect(await place.events("message")).toHaveLength(1);
});

test("Ctrl+C pauses, then clears the line, then leaves; a resume takes limits", async () => {
  const place = scripted(WAITS);
  await place.run("Wait", "--detach");
  const view = await place.open();
  await view.shows("At work");
  view.type(CTRL_C);
  await view.shows("/goal resume goes on");
  view.enter("/goal resume --max-turns 40");
  await view.shows(/● active[\s\S]*\/ 40 turns[\s\S]*At work in turn 2/);
  await view.hides("Resuming…");
  view.type(`a draft${CTRL_C}`);
  await view.shows("■ paused");
  expect(await view.shows("/ commands")).toContain("› a draft");
  view.type(CTRL_C);
  await view.hides("a draft");
  view.type(CTRL_C);
  expect(await view.exited).toBe(0);
  expect(await place.status()).toMatchObject({ status: "paused", running: false });
});

test("leaving a running goal asks: stay, keep it going, or pause it", async () => {
  const place = scripted(WAITS);
  const view = await place.open();
  view.enter(`/goal Wait a while ${place.typedFlags}`);
  await view.shows("At work");
  view.type(CTRL_D);
  await view.shows("keep it going in the background?");
  view.type(ESC);
  await view.hides("in the background?");
  view.enter("/quit");
  await view.shows("in the background?");
  view.type("k");
  expect(await view.exited).toBe(0);
  expect(await place.status()).toMatchObject({ status: "active", running: true });

  const again = await place.open();
  again.type(CTRL_D);
  await again.shows("in the background?");
  again.type("P");
  expect(await again.exited).toBe(0);
  expect(await place.status()).toMatchObject({ status: "paused", running: false });
});

test("an answer to a blocked question lets the goal go on", async () => {
  const place = scripted(
    `if grep -q "port 8123" "$GOAL_PROMPT_FILE"; then ${CLAIM}; else echo "<ask>Which port?</ask>"; fi`,
  );
  await place.run("Serve it");
  const view = await place.open();
  await view.shows(/blocked \(question\)[\s\S]*Which port\?/);
  expect(view.seen.bells).toBe(0);
  view.enter("port 8123");
  await view.shows("✓ complete");
});

test("/diff shows a held change, and the goal goes on after /reject and after /approve", async () => {
  const place = scripted(`cat > "$HOME/prompt"; rm old.txt; echo "Removed in turn $GOAL_TURN"; ${CLAIM}`, {
    "old.txt": "old words\n",
  });
  await place.run("Tidy up", "--pause-on", "delete-file");
  const view = await place.open();
  await view.shows("/approve accepts it");
  view.enter("/diff");
  await view.shows(/waits for approval[\s\S]*-old words/);
  view.enter("/reject it's still needed");
  await view.shows(/blocked \(approval\) · turn 2/);
  expect(place.readHome("prompt")).toContain("it's still needed");
  view.enter("/approve");
  await view.shows("✓ complete");
  expect(place.has("old.txt")).toBe(false);
});

test("an answer covers the change whose diff was opened, and not one that took its place", async () => {
  const place = scripted(`rm "$GOAL_TURN.txt"; ${CLAIM}`, { "1.txt": "first words\n", "2.txt": "second words\n" });
  await place.run("Tidy up", "--pause-on", "delete-file");
  const view = await place.open();
  view.enter("/diff");
  await view.shows("-first words");
  await place.goal("reject");
  await place.goal("resume");
  await view.shows(/blocked \(approval\) · turn 2/);

  view.enter("/approve");
  await view.shows("Look at it before you approve.");
  view.enter("/reject");
  await view.shows("Look at it before you reject.");
  expect(await place.events("approved")).toEqual([]);
  expect(await place.events("rejected")).toHaveLength(1);

  view.enter("/diff");
  await view.shows("-second words");
  view.enter("/approve");
  await view.shows("✓ complete");
});

test("/side answers apart from the work, and Esc throws it away and stops its agent", async () => {
  const place = scripted(`
    [ "$GOAL_ROLE" = side ] || { ${WAITS}; exit; }
    grep -q slowly "$GOAL_PROMPT_FILE" && { echo $$ > "$HOME/side.pid"; gate never; }
    echo "The answer is 42"`);
  await place.run("Wait", "--detach");
  const view = await place.open();
  await view.shows("At work");
  view.enter("/side What is it?");
  await view.shows(/You: What is it\?\s+│ The answer is 42/);
  view.enter("And slowly?");
  await view.shows("Asking…");
  const pid = await until(() => Number(place.readHome("side.pid")));
  view.type(ESC);
  expect(await view.shows("Turn 1 ·")).not.toMatch(/42|slowly/);
  await until(() => !isAlive(pid));
  expect(JSON.stringify(await place.events())).not.toMatch(/answer is|slowly/);
  expect(await place.status()).toMatchObject({ status: "active", running: true });
});

test("/plan drafts a plan, shows it, and works through it after /approve", async () => {
  const place = scripted(`
    if [ "$GOAL_ROLE" = plan ]; then echo "- [ ] Make the done file" > IMPLEMENTATION_PLAN.md; echo "<promise>COMPLETE</promise>"
    else ${CLAIM}; fi`);
  const view = await place.open();
  view.enter(`/plan Make a file ${place.typedFlags}`);
  await view.shows("/plan shows the plan");
  view.enter("/plan");
  await view.shows(/\[ \] .*Make the done file/);
  view.enter("/approve");
  await view.shows(/✓ complete[\s\S]*1 \/ 1 tasks/);
});

test("/goal follow, /undo, /goal edit and /goal clear", async () => {
  const env = { EDITOR: `sh -c 'echo "From the editor" > "$0"'` };
  const place = scripted("echo new > made.txt", { "my goal.md": "From the file\n" }, env);
  const view = await place.open();
  view.enter(`/goal follow "my goal.md" ${place.typedFlags} --step`);
  await view.shows(/paused \(step\)[\s\S]*│ From the file/);
  view.enter("/undo");
  await view.shows("Put back as before turn 1");
  expect(place.has("made.txt")).toBe(false);
  view.enter("/goal edit From the line --max-turns 9");
  await view.shows(/│ From the line[\s\S]*\/ 9 turns/);
  view.enter("/goal edit");
  await view.shows("│ From the editor");
  view.enter("a hint\non two lines");
  await view.shows(/You: a hint\s+│ on two lines\s+Saved\. The agent hears it/);
  view.enter("/goal clear");
  await view.shows("✗ unmet");
});
