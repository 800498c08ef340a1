import { expect, test } from "vitest";
import { openQuestions } from "../../src/tasks/open-questions.ts";
import { lines } from "./samples.ts";

const questions = (...rows) => openQuestions(Buffer.from(lines(...rows)));

test("lists the unanswered items under the heading", () => {
  const section = [
    "## 9. Open Questions",
    "- [ ] Which currency,",
    "  and why?",
    "- [x] Answered",
    "### Later",
    "1. Who pays?",
  ];
  expect(questions("- [ ] a task", ...section, "## Tasks", "- [ ] another")).toEqual([
    "Which currency, and why?",
    "Who pays?",
  ]);
});

test("finds none where the plan says so, or has no such heading", () => {
  expect(questions("## Open questions", "- None.")).toEqual([]);
  expect(questions("## Close open questions", "- [ ] a")).toEqual([]);
});
