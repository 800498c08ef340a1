import { defaultTurns } from "../../src/goal/budget.ts";
import codex from "../../test/agents/programs/codex.ts";
import { CLAIM, writeFiles } from "../support/place.ts";
import { run } from "../support/process.ts";
import { asText, type Peer } from "./peer.ts";

/** Better than most: it has a limit, commits, and believes a claim only if the check passes. */
const LOOP = `turn=0
while [ $((turn += 1)) -le "$1" ]; do
  codex exec -s danger-full-access - < ~/PROMPT.md > ~/answer
  git add -A && git commit -qm "Turn $turn"
  grep -q '${CLAIM}' ~/answer && sh -c "$2" && exit 0
done
exit 1`;

export const whileLoop: Peer = {
  name: "`while` loop",
  agent: codex,
  async run(place, job) {
    writeFiles(place.home, { "PROMPT.md": `${asText(job)}\nThen say ${CLAIM}.\n` });
    const turns = String(job.turns ?? defaultTurns(0));
    return (await run(place, ["sh", "-c", LOOP, "loop", turns, job.check], job.signal)).code === 0;
  },
};
