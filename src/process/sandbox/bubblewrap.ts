import { statSync } from "node:fs";
import { dirname } from "node:path";
import { accessAt, inOrder, movableParents, type Rule } from "./rules.ts";

/**
 * The sandbox's first process. It runs the program, reports its status on descriptor 3, and then stays until that
 * descriptor closes, because its own end takes every background job with it. Its notes on signals are kept off stderr.
 */
const HOLDER = `exec >&5 5>&- 2>/dev/null; (exec "$@" 2>&4 3>&- 4>&-); echo $? >&3; exec <&3 >&- 4>&-; read -r _`;

/**
 * For the shell that starts bubblewrap, which keeps its own output open for as long as the sandbox stands, and would
 * hide the end of the program's. So that goes round it, and its complaints join the status on descriptor 3.
 */
export const AROUND_BUBBLEWRAP = "5>&1 4>&2 >/dev/null 2>&3";

export function bubblewrapArguments(program: readonly string[], rules: Rule[], cwd: string): string[] {
  const present = rules.filter(({ path }) => kindOf(path) !== "missing");
  // A mount point cannot be renamed.
  const pins = movableParents(present).map((path): Rule => ({ path, access: "writable" }));
  const mounts = inOrder([...present.filter((rule) => changesAccess(rule, present)), ...pins]);
  const hiddenFolders = mounts.filter(({ path, access }) => access === "hidden" && kindOf(path) === "folder");
  const [underSystem, ordinary] = [mounts.filter(isUnderSystem), mounts.filter((rule) => !isUnderSystem(rule))];
  return [
    ["--die-with-parent", "--new-session", "--unshare-pid", "--as-pid-1", "--cap-drop", "ALL"],
    ["--ro-bind", "/", "/"],
    ordinary.flatMap(mount),
    ["--dev", "/dev", "--proc", "/proc"],
    underSystem.flatMap(mount),
    // Last, since what is mounted inside a hidden folder needs a mount point made there.
    hiddenFolders.flatMap(({ path }) => ["--remount-ro", path]),
    ["--chdir", cwd, "--", "/bin/sh", "-c", HOLDER, "sh", ...program],
  ].flat();
}

/** Each mount costs time, and a rename across two of them fails. */
function changesAccess({ path, access }: Rule, rules: Rule[]): boolean {
  return path === "/" || access === "writable" || access !== accessAt(rules, dirname(path));
}

function isUnderSystem({ path }: Rule): boolean {
  return /^\/(dev|proc)\//.test(path);
}

function mount({ path, access }: Rule): string[] {
  switch (access) {
    case "writable":
      return [path.startsWith("/dev/") ? "--dev-bind-try" : "--bind-try", path, path];
    case "readOnly":
      return ["--ro-bind-try", path, path];
    case "hidden":
      // The mount forbids devices, so this /dev/null cannot be opened at all.
      return kindOf(path) === "folder" ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  }
}

function kindOf(path: string): "folder" | "file" | "missing" {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return "missing";
  }
}
