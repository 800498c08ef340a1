import { countTokens } from "gpt-tokenizer";
import { codexGoal } from "../peers/codex-goal.ts";
import { withCodex } from "../peers/goalpost.ts";
import { asText, type Peer } from "../peers/peer.ts";
import { drive } from "../support/model.ts";
import { newPlace } from "../support/place.ts";
import { JOB, project } from "../support/project.ts";
import { type Report, sideBySide } from "../support/report.ts";

const TURNS = 6;
const TARGET_TOKENS = 250;

/** The agent changes a file each turn and mends nothing, so later turns also get the advice to take another route. */
async function measure(peer: Peer) {
  const prompts: string[] = [];
  await drive(peer, newPlace(project()), JOB, ({ request, results, cut }) => {
    if (results.length > 0) return { text: "Added a note on the first module." };
    if (prompts.push(request.prompt) === TURNS) cut();
    return { shell: "echo // Note >> src/m10.js" };
  });
  const own = (prompt: string) =>
    prompt
      .replace(asText(JOB), "")
      .replace(JOB.objective, "")
      .replace(/^```\n.*?^```$/gms, "");
  const added = prompts.slice(1).map((prompt) => countTokens(own(prompt)));
  const whole = prompts.slice(1).map((prompt) => countTokens(prompt));
  return [peer.name, Math.min(...added), Math.max(...added), Math.max(...whole)] as const;
}

export default async function resumedTurn(): Promise<Report> {
  const rows = await sideBySide([withCodex, codexGoal], measure);
  const most = rows[0]?.[2] ?? Number.NaN;
  return {
    title: "Tokens added to a resumed turn",
    rows: [["Driver", "Least", "Most", "Most, with the objective and check output"], ...rows.map((row) => [...row])],
    targets: [{ wanted: `At most ${TARGET_TOKENS}`, seen: `${most}`, met: most <= TARGET_TOKENS }],
  };
}
