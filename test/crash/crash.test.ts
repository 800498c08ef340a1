import { createHash, randomInt } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { SCENARIOS } from "./scenarios.ts";
import { startTrial } from "./trial.ts";

/* `npm run test:crash` asks for 200 kills under a new seed. CRASH_SEED draws an earlier run's kill points again. */

const KILLS = Number(process.env.CRASH_KILLS ?? 16);
const SEED = process.env.CRASH_SEED ?? (process.env.CRASH_KILLS ? String(randomInt(1e9)) : "1");
const KILLS_EACH = Math.ceil(KILLS / Object.keys(SCENARIOS).length);
const tally = { kills: 0, goals: 0, lostRequests: 0, events: new Set(), steps: {} };

/** Gives whole numbers from 0 to below a bound. */
function seeded(seed) {
  let draws = 0;
  return (bound) => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % bound;
}

/** Most kills follow an event of a type still in the deck, so that rare steps get their share. Some hit start-up. */
function drawFuse(draw, deck) {
  if (draw(10) === 0) return { delayMs: draw(500) };
  return {
    events: [...deck],
    skip: draw(Math.ceil(deck.size / (KILLS_EACH < 20 ? 1 : 4))),
    delayMs: draw(2) * draw(60),
  };
}

test.each(Object.keys(SCENARIOS))(
  `%s: killed ${KILLS_EACH} times with seed ${SEED}, a goal ends as it does when left alone`,
  { timeout: 120_000 + KILLS_EACH * 20_000 },
  async (name) => {
    const calm = await startTrial(SCENARIOS[name]);
    await calm.live(null);
    const expected = calm.outcome();
    expect(expected).toMatchObject({
      status: { 0: "complete" },
      files: { c: "c\n", changed: "the user's\n", staged: "staged, then changed\n", "notes/untracked": "the user's\n" },
      committed: expect.stringMatching(/\tc\n/),
      uncommitted: "A  added\n M changed\nMM staged\n?? notes/\n?? out/",
      staged: ["staged", "added"],
      blamedOnUser: [],
    });

    const draw = seeded(`${SEED} ${name}`);
    const types = calm.events().map(({ type }) => type);
    let deck = new Set();
    for (let kills = 0; kills < KILLS_EACH; tally.goals++) {
      const trial = await startTrial(SCENARIOS[name]);
      const before = kills;
      for (;;) {
        if (deck.size === 0) deck = new Set(types);
        const kill = await trial.live(kills < KILLS_EACH ? drawFuse(draw, deck) : null);
        if (!kill) break;
        kills++;
        tally.kills++;
        if (deck.delete(kill.event)) tally.events.add(kill.event);
        for (const step of new Set(kill.steps)) tally.steps[step] = (tally.steps[step] ?? 0) + 1;
      }
      // What is left in the deck may never come up.
      if (kills === before) deck.clear();
      expect(trial.outcome()).toEqual(expected);
      tally.lostRequests += trial.lostRequests();
    }
  },
);

afterAll(() => {
  if (!process.env.CRASH_KILLS) return;
  const steps = Object.entries(tally.steps).map(([step, kills]) => `${step} ${kills}`);
  const summary = [
    `Seed ${SEED}: ${tally.kills} kills in ${tally.goals} goals, after ${tally.events.size} types of event.`,
    `Steps cut off: ${steps.sort().join(", ")}.`,
    `Requests to the scripted model that were billed in flight, and so not recorded: ${tally.lostRequests}.`,
  ];
  process.stdout.write(`\n${summary.join("\n")}\n`);
});
