import { readFileSync } from "node:fs";
import { Command, Option } from "commander";
import { PACKAGE_ROOT } from "../launcher.ts";
import { addFlags, collect, GOAL_FLAGS, LIMIT_FLAGS, PACE_FLAGS, PLACE_FLAGS } from "./flags.ts";

/** Does a command's work, and may give an exit code. */
export type Action = (command: Command) => number | undefined | Promise<number | undefined>;

/** Each group of actions loads when one of them runs, which keeps `--help` and `status` quick. */
const start = () => import("./start.ts");
const look = () => import("./look.ts");
const steer = () => import("./steer.ts");
const page = () => import("./page.ts");
const setUp = () => import("./set-up.ts");

function withHint(error: string): string {
  if (/^goal: too many arguments for '(run|plan|init|edit|side)'/.test(error))
    return `${error}Put the text in quotes, so that it is one argument.\n`;
  if (!error.startsWith("goal: unknown command") || error.includes("Did you mean")) return error;
  return `${error}\`goal run "OBJECTIVE"\` starts a goal, and \`goal --help\` lists the commands.\n`;
}

export function buildProgram(exit: (code: number) => void): Command {
  const program = new Command("goal")
    .description(
      "Keeps a coding agent working until a goal is proven done, a limit is reached, or you are needed.\nWith no command: the live view, or the status when not on a terminal.",
    )
    .version(JSON.parse(readFileSync(`${PACKAGE_ROOT}package.json`, "utf8")).version)
    .exitOverride()
    .enablePositionalOptions()
    .helpCommand(false)
    .configureOutput({ outputError: (text, write) => write(withHint(text.replace(/^error:/, "goal:"))) });

  function add(usage: string, summary: string, load: () => Promise<Action>, hidden = false): Command {
    return program
      .command(usage, { hidden })
      .description(summary)
      .action(async (...args) => exit((await (await load())(args.at(-1))) ?? 0));
  }
  const onGoal = (...args: Parameters<typeof add>) =>
    add(...args).option("--id <id>", "which goal (default: this folder's)");
  const json = (what: string) => new Option("--json", `print ${what} as JSON`);
  const running = (command: Command) =>
    command
      .option("--detach", "run in the background")
      .option("-v, --verbose", "also show prompts and output")
      .addOption(json("one event a line"));
  const starting = (command: Command) =>
    addFlags(running(command), { ...GOAL_FLAGS, "Tasks and place:": PLACE_FLAGS }).addHelpText(
      "after",
      "\nArguments after -- go to the agent.",
    );
  const planning = (command: Command) =>
    command
      .option("--plan", "plan first, and wait for your confirmation")
      .option("-y, --yes", "with --plan: do not wait");

  program.commandsGroup("Start:");
  starting(
    planning(
      add(
        "run [objective]",
        "start a goal and stay with it; - reads it from standard input",
        async () => (await start()).run,
      ),
    ),
  ).option("--prompt-file <file>", "take the goal from a file");
  starting(planning(add("follow <file>", "start the goal in a Markdown file", async () => (await start()).follow)));
  starting(
    add("plan [goal]", "turn an objective or a goal file into specs and a task list", async () => (await start()).plan),
  );
  add("init [objective]", "draft a GOAL.md from the project's test commands", async () => (await setUp()).init)
    .option("--check <command>", "use this check", collect)
    .option("--file <file>", "write this file instead");

  program.commandsGroup("Look:");
  onGoal("status", "show where the goal stands", async () => (await import("./status.ts")).status).addOption(
    json("it"),
  );
  onGoal("view", "what `goal` alone shows on a terminal", async () => (await import("../tui/view.ts")).view, true);
  add("list", "list all goals", async () => (await look()).list).addOption(json("them"));
  onGoal("log", "show what happened", async () => (await look()).log)
    .option("-f, --follow", "go on until the goal stops")
    .option("-n, --last <n>", "only the latest events")
    .option("--turn <n>", "only one turn")
    .option("-v, --verbose", "also show prompts and output")
    .addOption(json("one event a line"));
  const report: Action = async (command) => (await (command.opts().html ? page() : look())).report(command);
  onGoal("report", "show the evidence, in Markdown", async () => report)
    .addOption(new Option("--html [file]", "as a page in one file (default: to standard output)").conflicts("json"))
    .addOption(json("it"));
  onGoal("ui", "serve a local page of all goals, with charts, diffs and controls", async () => (await page()).ui)
    .option("--port <port>", "listen on this port (default: any free one)")
    .option("--no-open", "do not open the browser");
  onGoal("diff [turn]", "show the whole goal's changes, or one turn's", async () => (await look()).diff)
    .option("--held", "the change that waits for approval")
    .addOption(json("it"));
  onGoal("tasks [file]", "show the goal's tasks, or a file's", async () => (await look()).tasks)
    .option("--add <title>", "add a task to the goal")
    .option("--check <command>", "with --add: the task's own check", collect)
    .addOption(json("them"));
  onGoal("side <question>", "ask about the work, leaving no trace in it", async () => (await steer()).side).addOption(
    json("the answer"),
  );

  program.commandsGroup("Steer:");
  onGoal("pause", "end the running turn, and stop", async () => (await steer()).pause);
  addFlags(
    running(onGoal("resume", "go on; a limit given here is the new total", async () => (await start()).resume)),
    { "Budget:": LIMIT_FLAGS, "Pace:": PACE_FLAGS },
  );
  onGoal("say <text...>", "steer the agent, or answer its question", async () => (await steer()).say);
  onGoal("approve", "accept the held change or plan", async () => (await start()).approve).addOption(
    json("one event a line"),
  );
  onGoal("reject [why...]", "put the held change back, and tell the agent", async () => (await steer()).reject);
  addFlags(
    onGoal("edit [objective]", "change the goal; with no argument, in your editor", async () => (await steer()).edit),
    GOAL_FLAGS,
  ).option("--file <file>", "take the new goal from a file");
  onGoal("check", "verify now, with no worker", async () => (await start()).check).addOption(json("the results"));
  onGoal("undo [turn]", "put the files back as they were before a turn", async () => (await steer()).undo);
  onGoal(
    "restore <snapshot> [paths...]",
    "bring back files that Goalpost overwrote",
    async () => (await steer()).restore,
  );
  onGoal("clear", "end the goal as unmet; its history stays", async () => (await steer()).clear);
  onGoal("drive", "what --detach runs", async () => (await start()).drive, true);

  program.commandsGroup("Set up:");
  add("doctor", "show which agents, sandbox and notifiers work here", async () => (await setUp()).doctor).addOption(
    json("the findings"),
  );
  add(
    "install <agent>",
    "add /goalpost to claude, codex, opencode, pi, gemini or qwen, or the skill to openclaw",
    async () => (await import("./install.ts")).install,
  ).option("--dry-run", "show what would be written, and write nothing");
  add("uninstall <agent>", "take it out again", async () => (await import("./install.ts")).uninstall).option(
    "--dry-run",
    "show what would change, and change nothing",
  );
  add("mcp", "serve the goal tools to an agent, over MCP", async () => (await import("../mcp/server.ts")).mcp).option(
    "--dir <folder>",
    "the project's folder (default: this one)",
  );
  add("prune", "remove old finished goals from the store", async () => (await setUp()).prune).option(
    "--older-than <time>",
    "how old; 0 for all",
    "30d",
  );
  add(
    "completion <shell>",
    "print completion for bash, zsh or fish",
    async () => (await import("./completion.ts")).completion,
  );
  return program;
}
