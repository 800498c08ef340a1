import { findProgram } from "../program.ts";
import { failureOf } from "../run.ts";
import { openScope } from "../scope.ts";
import type { Env } from "../types.ts";

const TRIAL_MS = 10_000;

const INSTALL_COMMANDS = {
  "apt-get": "sudo apt-get install bubblewrap",
  dnf: "sudo dnf install bubblewrap",
  pacman: "sudo pacman -S bubblewrap",
  zypper: "sudo zypper install bubblewrap",
  apk: "sudo apk add bubblewrap",
};

const NAMESPACE_ADVICE =
  "It needs user namespaces. On Ubuntu 24.04 or later, give bwrap an AppArmor profile that allows them, or run " +
  "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; a container must be started with leave to make them.";

/** Null if a program really runs in the sandbox here, else the cause and the fix. */
export async function sandboxProblem(env: Env): Promise<string | null> {
  const onLinux = process.platform === "linux";
  if (!onLinux && process.platform !== "darwin") return `Goalpost has no sandbox for ${process.platform}.`;
  if (onLinux && !findProgram("bwrap", env)) {
    const known = Object.entries(INSTALL_COMMANDS).find(([manager]) => findProgram(manager, env));
    return `The sandbox needs bubblewrap (bwrap). Install it with \`${known?.[1] ?? INSTALL_COMMANDS["apt-get"]}\`.`;
  }
  const scope = openScope({ env, confinement: { writable: ["/tmp"], readOnly: [], hidden: [] } });
  const failure = await failureOf(scope, { run: ":", cwd: "/" }, TRIAL_MS);
  await scope.close();
  if (failure === null) return null;
  return onLinux
    ? `bubblewrap cannot make a sandbox here: ${failure}. ${NAMESPACE_ADVICE}`
    : `sandbox-exec cannot make a sandbox here: ${failure}. It does not work inside another sandbox.`;
}
