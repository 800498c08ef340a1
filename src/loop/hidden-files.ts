import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, resolve } from "node:path";
import { type Env, homeOf } from "../goal/env.ts";
import type { Check } from "../goal/spec.ts";
import { contains, realPath } from "../process/sandbox/rules.ts";

const SYSTEM_FOLDERS = ["/bin", "/dev", "/etc", "/lib", "/opt", "/proc", "/sys", "/usr"];

/** The files outside the workspace that hidden checks name, with their folders where those hold nothing vital. */
export function hiddenCheckFiles(checks: Check[], workspace: string, env: Env): string[] {
  const home = homeOf(env);
  const programFolders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const vital = [workspace, home, env.TMPDIR ?? tmpdir(), "/tmp", ...programFolders].map((path) => realPath(path));
  const holdsVital = (path: string) => vital.some((folder) => contains(path, folder));
  const isProgram = (path: string) => vital.slice(4).includes(dirname(path));

  return checks
    .flatMap(({ hidden, run }) => (hidden && run ? pathWords(run) : []))
    .map((word) =>
      resolve(
        workspace,
        word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home),
      ),
    )
    .filter((path) => existsSync(path) && ![workspace, ...SYSTEM_FOLDERS].some((folder) => contains(folder, path)))
    .filter((path) => !isProgram(path) && !holdsVital(path))
    .map((path) => (statSync(path).isFile() && !holdsVital(dirname(path)) ? dirname(path) : path));
}

/** A glob stands for the folder that it starts in. */
function pathWords(command: string): string[] {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|([^\s"';&|<>()=]+)/g)];
  return words
    .map(([, doubleQuoted, singleQuoted, bare]) => doubleQuoted ?? singleQuoted ?? bare ?? "")
    .filter((word) => word.includes("/"))
    .map((word) => word.replace(/[^/]*[*?].*/, ""));
}
