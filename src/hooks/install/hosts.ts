import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { homeOf, withHome } from "../../goal/env.ts";
import { InputError } from "../../goal/errors.ts";
import { suggestion } from "../../goal/input/nearest.ts";
import { show } from "../../goal/input/text.ts";
import { GOAL_COMMAND, PACKAGE_ROOT } from "../../launcher.ts";
import { shellQuote } from "../../process/program.ts";
import type { Env } from "../../process/types.ts";
import { COMMAND, WITHOUT_HOOK } from "../protocol.ts";
import { DESCRIPTION, OPENCODE_PLUGIN, PI_EXTENSION } from "./plugins.ts";
import type { HookSettings } from "./settings.ts";

/** Tells Goalpost's files from the user's. */
export const MARK = "Written by `goal install`. `goal uninstall` removes it.";

/** Above the longest timeout that a check may have, and below the longest that a host's timer can hold. */
const TIMEOUT_SECONDS = 2_100_000;
/** Codex allows no more for this one. */
const INTERRUPT_SECONDS = 3;
/** The most that Qwen Code takes. By default it lets the agent stop after being sent back 8 times. */
const QWEN_SEND_BACKS = 100;

const GOAL = GOAL_COMMAND.map(shellQuote).join(" ");

/** What `goal install` puts where. */
export interface Installation {
  /** Files that are Goalpost's alone, by path. */
  files: Record<string, string>;
  settings?: HookSettings;
  /** Codex's config, which lists the hooks that it trusts. */
  trust?: string;
}

const HOSTS: Record<string, (folder: (variable: string, usual: string) => string) => Installation> = {
  claude(folder) {
    const home = folder("CLAUDE_CONFIG_DIR", ".claude");
    const hooks = { UserPromptSubmit: hook("claude prompt"), Stop: hook("claude stop") };
    return {
      files: { [join(home, `commands/${COMMAND}.md`)]: markdown(USER_ONLY, WITHOUT_HOOK) },
      settings: { path: join(home, "settings.json"), hooks },
    };
  },
  codex(folder) {
    const home = folder("CODEX_HOME", ".codex");
    const skill = join(home, "skills", COMMAND);
    const hooks = {
      UserPromptSubmit: hook("codex prompt"),
      Stop: hook("codex stop"),
      Interrupt: hook("codex interrupt", INTERRUPT_SECONDS),
    };
    return {
      files: {
        [join(skill, "SKILL.md")]: markdown(`name: ${COMMAND}`, WITHOUT_HOOK),
        [join(skill, "agents/openai.yaml")]: `# ${MARK}\npolicy:\n  allow_implicit_invocation: false\n`,
      },
      settings: { path: join(home, "hooks.json"), hooks },
      trust: join(home, "config.toml"),
    };
  },
  opencode: (folder) => ({
    files: {
      [join(folder("XDG_CONFIG_HOME", ".config"), `opencode/plugins/${COMMAND}.js`)]: `// ${MARK}\n${OPENCODE_PLUGIN}`,
    },
  }),
  pi: (folder) => ({
    files: {
      [join(folder("PI_CODING_AGENT_DIR", ".pi/agent"), `extensions/${COMMAND}.js`)]: `// ${MARK}\n${PI_EXTENSION}`,
    },
  }),
  gemini(folder) {
    const home = join(folder("GEMINI_CLI_HOME", "."), ".gemini");
    const command = stringify({ description: DESCRIPTION, prompt: EXPANSION });
    const hooks = { BeforeAgent: hook("gemini prompt", TIMEOUT_MS), AfterAgent: hook("gemini stop", TIMEOUT_MS) };
    return {
      files: { [join(home, `commands/${COMMAND}.toml`)]: `# ${MARK}\n${command}` },
      settings: { path: join(home, "settings.json"), hooks },
    };
  },
  qwen(folder) {
    const home = folder("QWEN_HOME", ".qwen");
    // It reads a timeout of 1000 or more as milliseconds.
    const hooks = { UserPromptSubmit: hook("qwen prompt", TIMEOUT_MS), Stop: hook("qwen stop", TIMEOUT_MS) };
    return {
      files: { [join(home, `commands/${COMMAND}.md`)]: markdown(USER_ONLY, EXPANSION) },
      settings: { path: join(home, "settings.json"), hooks, defaults: { stopHookBlockingCap: QWEN_SEND_BACKS } },
    };
  },
  openclaw(folder) {
    const skill = readFileSync(`${PACKAGE_ROOT}skills/goalpost/SKILL.md`, "utf8");
    const text = `${skill}\nWhere \`goal\` is not on PATH, write \`${GOAL}\` in its place.\n\n<!-- ${MARK} -->\n`;
    return { files: { [join(folder("OPENCLAW_STATE_DIR", ".openclaw"), "skills/goalpost/SKILL.md")]: text } };
  },
};

const TIMEOUT_MS = TIMEOUT_SECONDS * 1000;
const USER_ONLY = "disable-model-invocation: true";
/** For a host whose hook sees the command only as it was expanded. */
const EXPANSION = `${WITHOUT_HOOK}\n\n/${COMMAND} {{args}}`;

export function installationFor(host: string, env: Env): Installation {
  const describe = Object.hasOwn(HOSTS, host) && HOSTS[host];
  if (!describe) {
    throw new InputError(`Goalpost cannot be installed in ${show(host)}. ${suggestion(host, Object.keys(HOSTS))}`);
  }
  return describe((variable, usual) => resolve(withHome(env[variable] ?? "", env) || join(homeOf(env), usual)));
}

function hook(hostAndEvent: string, timeout = TIMEOUT_SECONDS) {
  return { type: "command", command: `${GOAL} hook ${hostAndEvent}`, timeout } as const;
}

function markdown(frontMatter: string, body: string): string {
  return `---\n# ${MARK}\n${frontMatter}\ndescription: ${JSON.stringify(DESCRIPTION)}\n---\n${body}\n`;
}
