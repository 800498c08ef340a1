// Rewrites a prompt until an evaluation reaches a score, also on cases that the writer never sees.
// It works in a new temporary folder. The cases are made up for this example.
//
//   BASE_URL=… MODEL=… API_KEY=… node examples/tune-prompt.ts
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateText } from "ai";
import { type AgentTurn, type CheckFunction, EXIT_CODES, runGoal } from "goalpost";
import { forTurn, model } from "./model.ts";

const TARGET = 0.8;
const PRACTICE = {
  "I was charged twice in May.": "billing",
  "Where is my invoice?": "billing",
  "The app crashes when I rotate the phone.": "bug",
  "Export gives an error and an empty file.": "bug",
  "I wish there were a dark mode.": "idea",
};
const HOLDOUT = {
  "Why was my card charged today?": "billing",
  "The invoice shows the wrong company.": "billing",
  "It crashes on the second page.": "bug",
  "Saving shows an error.": "bug",
  "I wish I could tag my notes.": "idea",
};

/** The evaluation's own requests are not the agent's, so only the limits on turns and time bound them. */
function evaluation(cases: Record<string, string>): CheckFunction {
  return async ({ dir, signal }) => {
    const instructions = readFileSync(join(dir, "prompt.txt"), "utf8");
    const misses: string[] = [];
    for (const [ticket, label] of Object.entries(cases)) {
      const { text } = await generateText({ model, instructions, prompt: ticket, temperature: 0, abortSignal: signal });
      if (text.trim() !== label)
        misses.push(`"${ticket}" gave "${text.trim().slice(0, 80)}", and should give "${label}".`);
    }
    const total = Object.keys(cases).length;
    const score = (total - misses.length) / total;
    return { passed: score >= TARGET, reason: [`Score ${score}, target ${TARGET}.`, ...misses].join("\n") };
  };
}

/** One rewrite a turn. `turn.prompt` holds the objective and the misses of the last evaluation. */
async function rewrite(turn: AgentTurn): Promise<string> {
  const file = join(turn.dir, "prompt.txt");
  const { text } = await generateText({
    ...forTurn(turn),
    instructions: "You improve prompts. Answer with the new text of prompt.txt, and nothing else.",
    prompt: `${turn.prompt}\n\nprompt.txt now reads:\n${readFileSync(file, "utf8")}`,
  });
  writeFileSync(file, text);
  // Claiming costs nothing: the evaluations decide.
  return "<promise>COMPLETE</promise>";
}

const dir = mkdtempSync(join(tmpdir(), "tune-prompt-"));
writeFileSync(join(dir, "prompt.txt"), "Sort this support ticket.");

const { status, turns } = await runGoal({
  dir,
  objective: "Improve prompt.txt until a model labels support tickets correctly with it.",
  agent: { name: "writer", reportsUsage: true, run: rewrite },
  checks: [
    { name: "practice", run: evaluation(PRACTICE) },
    { name: "holdout", run: evaluation(HOLDOUT), hidden: true },
  ],
  budget: { turns: 8, tokens: "100k", time: "20m" },
  onEvent(event) {
    if (event.type === "check_finished") console.log(`${event.result.name}: ${event.result.excerpt.split("\n")[0]}`);
  },
});
console.log(`The goal is ${status}, after ${turns} turns. The prompt is in ${join(dir, "prompt.txt")}`);
process.exitCode = EXIT_CODES[status];
