import { appendTask, markTasks, readTaskList } from "../../src/tasks/list.ts";

export const lines = (...rows) => `${rows.join("\n")}\n`;
export const read = (text, name) => readTaskList(Buffer.from(text), name).tasks;
export const mark = (text, name, marks) =>
  markTasks(Buffer.from(text), name, new Map(Object.entries(marks))).toString();
export const append = (text, name, title, checks = []) =>
  appendTask(Buffer.from(text), name, { title, checks }).toString();

/** The ways in which people save one and the same text. */
export const SAVED = {
  plain: (text) => Buffer.from(text),
  "a byte-order mark": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-16LE with CRLF": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  tabs: (text) => Buffer.from(text.replace(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2))),
  "no last line end": (text) => Buffer.from(text.trimEnd()),
};

/** One list in each format: T1 is done, T2 is open and has a check, T3 waits for T2. */
export const SAMPLES = {
  "prd.json": lines(
    "{",
    '  "branchName": "ralph/ledger",',
    '  "userStories": [',
    "    {",
    '      "id": "T1",',
    '      "title": "Parse the café ledger",',
    '      "passes": true',
    "    },",
    "    {",
    '      "id": "T2",',
    '      "title": "Sum by month",',
    '      "description": "Group the rows first.",',
    '      "acceptanceCriteria": ["Handles leap years", "Rounds to cents"],',
    '      "check": "node sum.test.js",',
    '      "passes": false,',
    '      "notes": ""',
    "    },",
    "    {",
    '      "id": "T3",',
    '      "title": "导出报表",',
    '      "dependsOn": ["T2"],',
    '      "passes": false',
    "    }",
    "  ]",
    "}",
  ),
  "tasks.yaml": lines(
    "# The ledger",
    "tasks:",
    "  - id: T1",
    "    title: Parse the café ledger",
    "    completed: true",
    "  - id: T2",
    "    title: Sum by month",
    "    description: |",
    "      Group the rows first.",
    "    acceptance_criteria:",
    "      - Handles leap years",
    "      - Rounds to cents",
    "    check: node sum.test.js",
    "    completed: false # not yet",
    "  - id: T3",
    "    title: 导出报表",
    "    dependsOn: [T2]",
    "    completed: false",
  ),
  "plan.md": lines(
    "# Plan",
    "",
    "- [x] **T1** Parse the café ledger",
    "- [ ] **T2** Sum by month",
    "  Group the rows first.",
    "  - [ ] Handles leap years",
    "  - [ ] Rounds to cents",
    "  - Check: `node sum.test.js`",
    "- [ ] **T3** 导出报表",
    "  - Depends on: T2",
  ),
};

export const STORIES = lines(
  "# PRD",
  "",
  "## 3. User stories",
  "",
  "### US-001: Add a priority field",
  "**Description:** As a developer, I store the priority.",
  "",
  "**Acceptance Criteria:**",
  "- [x] Column exists",
  "- [x] Typecheck passes",
  "",
  "### US-002: Show a badge",
  "- [x] Badge is red",
  "- [ ] Typecheck passes",
  "- Verify: `npm run typecheck`",
  "",
  "## Non-goals",
  "- Reminders",
);
