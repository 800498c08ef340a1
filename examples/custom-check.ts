// A check that is a function: the goal is met when no Markdown file links to a file that is missing.
// Your usual agent does the work, in the folder that you name.
//
//   node examples/custom-check.ts FOLDER
import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type CheckFunction, createGoal, EXIT_CODES } from "goalpost";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder to work in.");

const RELATIVE_LINK = /\]\((?![a-z]+:|[#/])([^)#\s]+)/g;

// It reads `dir`, not `folder`: Goalpost may ask about a worktree, or a copy with the original tests put back.
const linksResolve: CheckFunction = ({ dir }) => {
  const pages = globSync("**/*.md", { cwd: dir, exclude: (path) => basename(path) === "node_modules" });
  const broken = pages.flatMap((page) =>
    [...readFileSync(join(dir, page), "utf8").matchAll(RELATIVE_LINK)]
      .filter(([, target = ""]) => !existsSync(join(dir, dirname(page), decodeURIComponent(target))))
      .map(([, target]) => `${page} links to ${target}, which does not exist.`),
  );
  return { passed: broken.length === 0, reason: broken.join("\n") };
};

const goal = await createGoal({
  dir: folder,
  objective: "Point every broken link in the Markdown files at the page that it means. Remove no link.",
  checks: [{ name: "links resolve", run: linksResolve }],
  budget: { turns: 5, time: "20m" },
});

const stop = new AbortController();
process.once("SIGINT", () => stop.abort());
const running = goal.run({ signal: stop.signal });

for await (const event of goal.events({ follow: true })) {
  if (event.type === "turn_started") console.log(`Turn ${event.number}`);
  if (event.type === "check_finished") console.log(event.result.passed ? "Every link resolves." : event.result.excerpt);
}

const { id, status } = await running;
goal.close();
console.log(`Goal ${id} is ${status}.`);
process.exitCode = EXIT_CODES[status];
