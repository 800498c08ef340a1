import { anyOf, captures } from "./patterns.ts";

const BULLET = /^\s*(?:[-*+|]|\d+\.)?\s*/;
const LABEL = /(?:run )?(?:the )?(?:all |unit )?(tests?|type[- ]?check|lint|build|check|verify)/.source;
const LABEL_FIRST = new RegExp(`^\\**${LABEL}\\**(?::\\**| with| \\|)\\s*\`([^\`]+)\``, "i");
const LABEL_LAST = new RegExp(`^\`([^\`]+)\`\\s*[-–—:|]\\s*${LABEL}[ .|]*$`, "i");
const FENCE = /^```.*\n([\s\S]*?)^```/gm;

/** A line of a code block counts only if it plainly runs all the tests: the others install, deploy or pick one test. */
const WHOLE_SUITE = anyOf(
  /^((npm|pnpm|yarn)( run)? test|bun run test|(make|just) (test|check)|go test( -race)? \.\/\.\.\.)$/,
  /^(cargo test( --(all|workspace|all-features))*|(mvn|\.\/mvnw|\.\/gradlew) test)$/,
  /^((uv|poetry) run )?(python3? -m )?pytest( -[qv]| tests\/?)*$/,
);
const CANNOT_JUDGE = anyOf(
  /<[\w -]+>|^\[.*\]$|\.\.\.$(?<!\/\.\.\.)|--watch\b(?!(All)?=false)|:watch\b|--fix\b|--write\b/,
  // The place of the tests, where a command was expected.
  /^\S*(\/|\*\S*)$|^(?!\.\/)\S+\.(py|[jt]sx?)$/,
);

/** The commands that an AGENTS.md gives for checking work, and whether one of them runs the tests. */
export function commandsInAgentsFile(markdown: string): { commands: string[]; runsTests: boolean } {
  const text = markdown.replace(/<!--[\s\S]*?-->/g, "");
  const labelled = text
    .replace(FENCE, "")
    .split("\n")
    .flatMap((line) => labelledCommand(line.replace(BULLET, "")))
    .filter(({ command }) => command && !CANNOT_JUDGE.test(command));
  const commands = [...new Set(labelled.map(({ command }) => command))];
  if (labelled.some(({ label, command }) => /^(test|verify)/i.test(label) || WHOLE_SUITE.test(command))) {
    return { commands, runsTests: true };
  }
  const suite = captures(text, FENCE)
    .flatMap((block) => block.split("\n"))
    .map((line) => line.replace(/^\s*\$ | #.*/g, "").trim())
    .find((line) => WHOLE_SUITE.test(line));
  return { commands: suite ? [...commands, suite] : commands, runsTests: suite !== undefined };
}

function labelledCommand(line: string): { label: string; command: string }[] {
  const [label, command] = LABEL_FIRST.exec(line)?.slice(1) ?? LABEL_LAST.exec(line)?.slice(1).reverse() ?? [];
  return label && command ? [{ label, command: command.trim() }] : [];
}
