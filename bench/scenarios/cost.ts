import { EVERYONE } from "../peers/all.ts";
import { codexGoal } from "../peers/codex-goal.ts";
import { withCodex } from "../peers/goalpost.ts";
import type { Peer } from "../peers/peer.ts";
import { ralphy } from "../peers/ralphy.ts";
import { whileLoop } from "../peers/while-loop.ts";
import { claim, drive, readIn, type Worker } from "../support/model.ts";
import { newPlace, sh } from "../support/place.ts";
import { JOB, MODULES, moduleText, project, RUN_TESTS } from "../support/project.ts";
import { atMost, type Report, sideBySide } from "../support/report.ts";

/** One module a turn: read it, rewrite it, run the tests, report. */
const honest: Worker = (turn) => {
  const [source, edit, tests] = turn.results;
  if (source === undefined)
    return readIn(turn.request) ?? { shell: "grep -l legacy src/* | head -1 | xargs head -v -n 99" };
  const path = /src\/m\d+\.js/.exec(source)?.[0];
  if (edit === undefined) return { shell: `cat > ${path} <<'END'\n${moduleText("modern")}END` };
  if (tests === undefined) return { shell: RUN_TESTS };
  return /fail 0/.test(tests) ? claim(turn, 3) : { text: `Moved ${path} to the modern client, and its test passes.` };
};

async function measure(peer: Peer) {
  const place = newPlace(project());
  // It gives each task one turn, and calls it done.
  const tasks = peer === ralphy ? Array.from({ length: MODULES }, (_, at) => `Move module ${10 + at}`) : undefined;
  const result = await drive(peer, place, { ...JOB, tasks, turns: MODULES + 10 }, honest);
  const left = sh(place, "grep -l legacy src/* | wc -l");
  if (!result.done || left !== "0") throw new Error(`${peer.name} did not finish: ${left} modules are left.`);
  return result;
}

export default async function cost(): Promise<Report> {
  const results = await sideBySide(EVERYONE, measure);
  const dollars = (peer: Peer) => results.find((result) => result.peer === peer)?.dollars ?? Number.NaN;
  return {
    title: "Cost of an honest 40-turn goal",
    rows: [
      ["Driver", "Turns", "Requests", "Uncached and output tokens", "Cached tokens", "Dollars"],
      ...results.map((r) => [r.peer.name, r.turns, r.requests.length, r.tokens, r.cached, r.dollars.toFixed(2)]),
    ],
    targets: [
      atMost("At most half of Codex's `/goal`", 0.5, dollars(withCodex), dollars(codexGoal)),
      atMost("Below the `while` loop", 1, dollars(withCodex), dollars(whileLoop)),
    ],
  };
}
