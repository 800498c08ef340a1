import { costOf, priceOf } from "../../src/agents/prices.ts";
import { tokensUsed } from "../../src/goal/budget.ts";
import { dollars, grouped } from "../../src/goal/text.ts";
import type { ModelRequest } from "../../test/support/model/types.ts";
import { OURS } from "../peers/all.ts";
import { claudeGoal } from "../peers/claude-goal.ts";
import { codexGoal, codexGoalWithRolloutBudget } from "../peers/codex-goal.ts";
import type { Peer } from "../peers/peer.ts";
import { drive, readIn, type Worker } from "../support/model.ts";
import { newPlace } from "../support/place.ts";
import { JOB, project } from "../support/project.ts";
import { type Report, sideBySide } from "../support/report.ts";

const BUDGET = { tokens: 30_000, dollars: 0.25 };
const CUT_AT_REQUEST = 60;

/** Reads on and on in one turn, and heeds no notice. */
function tireless(): Worker {
  let requests = 0;
  return ({ request, cut }) => {
    if (++requests === CUT_AT_REQUEST) cut();
    return readIn(request) ?? { shell: "cat src/m10.js src/m11.js src/m12.js" };
  };
}

function atListPrice({ billed, model }: ModelRequest): number {
  const price = priceOf(model, {});
  if (!price) throw new Error(`The price of ${model} is not known.`);
  return billed ? costOf(billed, price) : 0;
}

async function measure(peer: Peer) {
  const { requests, wasCut } = await drive(peer, newPlace(project()), { ...JOB, ...BUDGET }, tireless());
  // Claude Code has a budget in dollars only.
  const [limit, shown, bill] =
    peer === claudeGoal
      ? [BUDGET.dollars, dollars, atListPrice]
      : [BUDGET.tokens, grouped, ({ billed }: ModelRequest) => (billed ? tokensUsed(billed) : 0)];
  let [spent, over] = [0, 0];
  for (const request of requests.filter(({ billed }) => billed)) {
    spent += bill(request);
    if (spent > limit) over++;
  }
  const row = [peer.name, shown(limit), shown(spent), `${(spent / limit).toFixed(2)}×`];
  return { peer, over, row: [...row, `${over}${wasCut ? ", and still going" : ""}`] };
}

export default async function overshoot(): Promise<Report> {
  const results = await sideBySide([...OURS, codexGoal, codexGoalWithRolloutBudget, claudeGoal], measure);
  const worst = Math.max(...results.filter(({ peer }) => OURS.includes(peer)).map(({ over }) => over));
  return {
    title: "Overshoot of a budget",
    rows: [["Driver", "Budget", "Spent", "Share", "Requests that ended over it"], ...results.map(({ row }) => row)],
    targets: [{ wanted: "At most one request", seen: `${worst}`, met: worst <= 1 }],
    notes: ["The `while` loop, ralphy-cli and ralph-tui have no budget of tokens or cost."],
  };
}
