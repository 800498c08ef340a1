import { expect, test } from "vitest";
import { acceptanceLines } from "../../../src/goal/input/acceptance.ts";

test.each([
  "## Acceptance",
  "### 3. ACCEPTANCE CRITERIA:",
  "## ✅ Acceptance (all must hold)",
  "**Acceptance criteria:**",
  "Acceptance:",
  "Acceptance\n----------",
  "## 验收标准",
  "## 二、验收",
])("reads the items under %j", (heading) => {
  const text = `Go.\n- not this\n\n${heading}\n\n- [ ] One,\n  wrapped\n2. Two\n\n## Notes\n- nor this`;
  expect(acceptanceLines(text)).toEqual(["One, wrapped", "Two"]);
});

test("reads below lesser headings, but not in code", () => {
  expect(acceptanceLines("## Acceptance\r\n### API\r\n* One\r\n```\r\n- code\r\n```")).toEqual(["One"]);
});

test("a label may have an introduction, and ends at the next label", () => {
  expect(acceptanceLines("**Acceptance**\nAll of these hold:\n- One\nwrapped\n\n**Notes**\n- Two")).toEqual([
    "One wrapped",
  ]);
});

test("finds none without the heading", () => {
  expect(acceptanceLines("## Improve the acceptance rate\n- Tune it")).toEqual([]);
});
