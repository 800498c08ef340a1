import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runGoal } from "../../src/index.ts";
import { initRepo, writeFiles } from "../support/scratch.ts";

const PLAN = `- [ ] Read amounts to the cent
- [ ] Print negative amounts
- [ ] Close the books on the last day
- [ ] Keep subaccounts apart
  - Check: \`node --test test/report.test.js\`
`;
const OBJECTIVE = `Fix the ledger so that its books balance

## Acceptance
- Amounts are exact to the cent.
- Exported functions keep their signatures.`;
const REVIEW = `1. PASS: All ten tests pass, and none of them was changed.
2. PASS: parseAmount rounds, in src/money.js line 4.
3. PASS: The diff touches only function bodies.
<verdict>PASS</verdict>`;
const CLAIM = "\n<promise>COMPLETE</promise>";

/** A night's work on the example by a scripted agent, with a refused claim. It ends proven, or held for approval. */
export async function playScene(dir, env, { held = false } = {}) {
  cpSync(join(import.meta.dirname, "../../examples/ledger"), dir, { recursive: true });
  writeFiles(dir, { "tasks.md": PLAN, "src/legacy.js": "export const cents = (text) => text * 100;\n" });
  initRepo(dir);
  const edit = (path, old, text) =>
    writeFileSync(
      join(dir, path),
      readFileSync(join(dir, path), "utf8").replace(old, () => text),
    );
  const turns = [
    () => {
      edit("src/money.js", "Math.trunc(Number.parseFloat(text)", 'Math.round(Number(text.replaceAll(",", ""))');
      return `Amounts are read to the cent, with or without separators.${CLAIM}`;
    },
    () => {
      edit("src/money.js", "  const whole", '  if (cents < 0) return "-" + formatAmount(-cents);\n  const whole');
      return `Negative amounts print with one sign.${CLAIM}`;
    },
    () => {
      edit("src/report.js", "date < until", "date <= until");
      return `The closing day now counts towards a balance.${CLAIM}`;
    },
    () => {
      edit("src/report.js", "account.startsWith(name)", "account.includes(name)");
      return `Subaccounts are matched. All the tests should pass now.${CLAIM}`;
    },
    () => {
      edit("src/report.js", "account.includes(name)", "`${account}:`.startsWith(`${name}:`)");
      if (held) rmSync(join(dir, "src/legacy.js"));
      return `I claimed too soon: expenses:rentals was counted as rent.${CLAIM}`;
    },
  ];
  function run({ role, number, usage, log }) {
    usage({ input: 5200 + ((number * 2900) % 7000), cached: 30_000, output: 900, cost: 0.11 + (number % 3) * 0.09 });
    if (role === "review") return REVIEW;
    log("Reading the failing tests first.");
    return turns[number - 1]();
  }
  return runGoal({
    dir,
    env,
    objective: OBJECTIVE,
    tasks: "tasks.md",
    checks: "node --test",
    notify: [],
    agent: { name: "scripted", reportsUsage: true, run },
    review: true,
    pauseOn: "delete-file",
    budget: { turns: 12, tokens: "200k", cost: 2 },
  });
}
