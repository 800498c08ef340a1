import { expect, test } from "vitest";
import { statusLines, withoutCompleteStatus } from "../../src/tasks/status-lines.ts";
import { lines, SAVED } from "./samples.ts";

const count = (...rows) => statusLines(Buffer.from(lines(...rows)));

test.each(["STATUS: W", "STATUS W", "**STATUS: W**", "**STATUS:** W", "STATUS: **W**", "## STATUS: W", "Status: W "])(
  "counts %j",
  (form) => {
    expect(count("# Plan", form.replace("W", "COMPLETE"))).toEqual({ complete: 1, planningComplete: 0 });
    expect(count(form.replace("W", "PLANNING_COMPLETE"))).toEqual({ complete: 0, planningComplete: 1 });
  },
);

test.each([
  "Write STATUS: COMPLETE when done",
  "`STATUS: COMPLETE`",
  "STATUS: INCOMPLETE",
  "STATUS: COMPLETE except for T2",
  "```\nSTATUS: COMPLETE\n```",
  "### Task 1: a\n**Status:** Complete",
  "- [x] a\n  Status: complete",
])("does not count %j", (text) => {
  expect(count(text)).toEqual({ complete: 0, planningComplete: 0 });
});

test.each(Object.entries(SAVED))("removes only those lines from a file saved with %s", (_, save) => {
  const rest = lines("- [ ] 任务", "STATUS: PLANNING_COMPLETE", "~~~", "STATUS: COMPLETE", "~~~");
  expect(withoutCompleteStatus(save(`STATUS: COMPLETE\n${rest}`))).toEqual(save(rest));
});

test("keeps bytes that are not UTF-8", () => {
  expect(withoutCompleteStatus(Buffer.from("café\nSTATUS: COMPLETE", "latin1"))).toEqual(
    Buffer.from("café\n", "latin1"),
  );
});
