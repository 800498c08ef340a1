import type { Goal } from "../library/goal.ts";
import { Timeline } from "../library/timeline.ts";
import { pageDocument } from "./document.ts";
import { type Saved, TURNS_PER_PAGE } from "./model.ts";
import { approvalView } from "./views/approval.ts";
import { charts } from "./views/charts.ts";
import { diffView } from "./views/diff.ts";
import { evidenceView } from "./views/evidence.ts";
import { goalView } from "./views/goal.ts";
import { turnRows, turnView } from "./views/turns.ts";

/** Every turn is listed. The latest are also held in full, up to either bound. */
const IN_FULL = { turns: 200, characters: 20_000_000 };

/** One goal's page as a single file, with no controls and no hidden check's output. */
export async function reportHtml(goal: Goal): Promise<string> {
  const watched = { goal, timeline: new Timeline(goal) };
  const view = goalView(watched, goal.status());
  const { approval, lastTurn } = view;
  const answers: Saved["answers"] = {};
  const keep = (path: string, answer: unknown) => (answers[`goals/${goal.id}${path}`] = answer);

  keep("", view);
  keep("/charts", charts(watched));
  for (let page = 0; page * TURNS_PER_PAGE <= lastTurn; page++) keep(`/pages/${page}`, turnRows(watched, page));
  keep("/evidence", await evidenceView(goal, "anyone"));
  keep("/diff", await diffView(goal, {}));
  if (approval) keep(`/approvals/${approval.id}`, await approvalView(goal, approval.id));
  keep("/turns/0", turnView(watched, 0, "anyone"));

  let room = IN_FULL.characters;
  for (let turn = lastTurn; turn > Math.max(0, lastTurn - IN_FULL.turns) && room > 0; turn--) {
    const kept = [
      keep(`/turns/${turn}`, turnView(watched, turn, "anyone")),
      keep(`/turns/${turn}/diff`, await diffView(goal, { turn })),
    ];
    room -= JSON.stringify(kept).length;
  }
  return pageDocument({ id: goal.id, savedAt: Date.now(), answers }).html;
}
