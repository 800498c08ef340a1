import { CLAIM, PASS } from "../support/agent.ts";

/* What a scripted agent does here depends on the files alone, so a turn that is cut off can be taken again. */

/** Makes the first of these files that is not whole yet. */
const next = (names) =>
  `for name in ${names}; do grep -qsx $name $name || { sleep 0.03; echo $name > $name; break; }; done`;

const CHECK = "mkdir -p out; echo ran > out/report; sleep 0.03; grep -qsx a a && grep -qsx b b\n";
const TASK = `TASK=$(sed -n 's/^Your task .* is \\([^:]*\\):.*/\\1/p' "$GOAL_PROMPT_FILE")`;
const CLAIM_IF_C = `if grep -qsx c c; then ${CLAIM}; fi`;

const tasks = (ids, more = {}) =>
  ids.map((id) => ({ id, title: `Make ${id}`, passes: false, check: `grep -qx ${id} ${id}`, ...more[id] }));

/** `work` is the agent's shell script. Each scenario's flags follow `goal run`. */
export const SCENARIOS = {
  // A wait, a protected file, a changed yardstick, a claim that a final check refuses, and a reviewer.
  plain: {
    files: {
      "GOAL.md":
        "---\nchecks: [sh check.sh, { run: grep -qx d d, final: true }]\nprotect: [locked]\n---\nMake a to d\n",
      "check.sh": CHECK,
      locked: "fixed\n",
    },
    work: `echo again >> locked; rm -f obsolete
      grep -q '# read' check.sh || echo '# read' >> check.sh
      ${next("a b c d")}
      test -f b || { kill $!; wait; beat waiting; echo '<wait>1s</wait>'; }
      ${CLAIM_IF_C}`,
    flags: (command) => ["--agent-cmd", command, "--reviewer-cmd", command],
  },

  // The agent marks its own task, which counts only as a claim.
  tasks: {
    files: {
      "plan.md": [..."abc"].map((id) => `- [ ] Make ${id}\n  - Check: \`grep -qx ${id} ${id}\`\n`).join(""),
      "check.sh": CHECK,
    },
    work: `name=$(sed -n 's/^- \\[ \\] Make //p' plan.md | head -n 1)
      test -n "$name" || { ${CLAIM}; exit; }
      sleep 0.03; echo $name > $name
      sed "s/\\[ \\] Make $name/[x] Make $name/" plan.md > "$OUT/plan"; cat "$OUT/plan" > plan.md`,
    flags: (command) => ["--tasks", "plan.md", "--check", "sh check.sh", "--agent-cmd", command],
  },

  parallel: {
    files: { "prd.json": JSON.stringify(tasks([..."abcd"], { d: { dependsOn: ["a"] } }), null, 2), "check.sh": CHECK },
    work: `${TASK}; ${next("$TASK")}; ${CLAIM}`,
    flags: (command) => ["--tasks", "prd.json", "--parallel", "3", "--check", "sh check.sh", "--agent-cmd", command],
  },

  // The built-in agent runs the script as its one tool call, and repeats the output. The model is scripted.
  builtin: {
    files: { "check.sh": CHECK },
    work: `${next("a b c")}; ${CLAIM_IF_C}; echo Done.`,
    model:
      (command) =>
      ({ prompt, results }) => {
        if (prompt.includes("<verdict>")) return { text: "<verdict>PASS</verdict>" };
        return results.length === 0 ? { shell: command } : { text: results[0] };
      },
    flags: (_, url) => [
      ...["Make a to c", "--check", "sh check.sh", "--no-sandbox"],
      ...["--agent", "builtin", "--model", "scripted", "--base-url", `${url}/v1`],
    ],
  },
};

/**
 * Each call leaves a job that writes its pid to the folder's file of heartbeats until it is ended.
 * Two agents at work in one folder would show there as pids that alternate. A job that is waited for lives on into
 * the next turn, and so has a file of its own.
 */
export function agentScript(work) {
  return `OUT=$(dirname "$0")
    test "$GOAL_ROLE" = review || echo "$GOAL_TURN" >> "$OUT/turns"
    beat() { sh -c 'while echo $$ >> "$0"; do sleep 0.03; done' "$OUT/beats-$1" > /dev/null 2>&1 & }
    beat "$(basename "$PWD")"
    if test "$GOAL_ROLE" = review; then sleep 0.05; ${PASS}; exit; fi
    ${work}\n`;
}
