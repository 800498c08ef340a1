import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Git, type Location, NO_OUTSIDE_SETTINGS, records, userFile } from "../git.ts";
import { codeOf, ifReachable } from "../paths.ts";
import { writeWhole } from "../storage.ts";
import { guardFilters } from "./filters.ts";

/** The user's git settings when the goal started. */
export interface Settings {
  config: [key: string, value: string][];
  userAttributes: string;
  repositoryAttributes: string;
}

/** What shapes a commit or a checkout. Remotes and credentials are not among them, and so never reach the store. */
const KEPT = [
  /^(user|author|committer|filter|gpg|i18n|index|sparse)\./,
  /^core\.(autocrlf|eol|safecrlf|filemode|symlinks|ignorecase|precomposeunicode|excludesfile|sharedrepository)$/,
  /^core\.(logallrefupdates|sparsecheckout(cone)?|repositoryformatversion|protect(hfs|ntfs)|trustctime|checkstat)$/,
  /^(commit\.gpgsign|lfs\.storage|extensions\.(objectformat|refstorage))$/,
];

export async function readConfig(git: Git): Promise<Settings["config"]> {
  const entries = (await records(git, ["config", "--list", "-z"])).map((record): [string, string] => {
    const [key = "", ...value] = record.split("\n");
    return [key, value.length > 0 ? value.join("\n") : "true"];
  });
  return entries.filter(([key]) => KEPT.some((pattern) => pattern.test(key)));
}

export async function readSettings(git: Git, { root, commonDir }: Location): Promise<Settings> {
  const [config, attributes] = await Promise.all([readConfig(git), userFile(git, "core.attributesFile", "attributes")]);
  const text = (file: string) => ifReachable(() => readFileSync(file, "utf8")) ?? "";
  return {
    config: await guardFilters(git, root, config),
    userAttributes: text(attributes),
    repositoryAttributes: text(join(commonDir, "info/attributes")),
  };
}

function configLine([key, value]: [string, string]): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [section, ...rest] = key.split(".");
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n${name} = ${quoted(value)}\n`;
}

/**
 * Git on the user's repository, with the frozen settings only. Git has no switch to skip a repository's config, but it
 * reads that from the common folder. So it is given a stand-in: links to the real history beside a config of our own.
 */
export function frozenGit(git: Git, location: Location, settings: Settings, folder: string): Git {
  const { root, gitDir, commonDir } = location;
  const standIn = join(folder, hash("sha1", commonDir));
  if (!existsSync(join(standIn, "config"))) {
    mkdirSync(join(standIn, "info"), { recursive: true, mode: 0o700 });
    const shared = new Set([...readdirSync(commonDir), "packed-refs", "shallow", "worktrees", "info/exclude"]);
    for (const name of shared) {
      if (!/^(config.*|hooks|info|modules)$/.test(name)) link(join(commonDir, name), join(standIn, name));
    }
    writeWhole(join(standIn, "info/attributes"), settings.repositoryAttributes);
    writeWhole(join(standIn, "user-attributes"), settings.userAttributes);
    const config: Settings["config"] = [
      ["lfs.storage", join(commonDir, "lfs")],
      ...settings.config,
      ["core.attributesFile", join(standIn, "user-attributes")],
    ];
    writeWhole(join(standIn, "config"), config.map(configLine).join(""));
  }
  const places = { GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_COMMON_DIR: standIn };
  const objects = { GIT_OBJECT_DIRECTORY: join(commonDir, "objects") };
  return { cwd: root, env: { ...git.env, ...NO_OUTSIDE_SETTINGS, GIT_CONFIG_COUNT: undefined, ...places, ...objects } };
}

function link(target: string, path: string): void {
  try {
    symlinkSync(target, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}
