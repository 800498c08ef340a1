import { InputError } from "../../goal/errors.ts";
import { requireUserIn } from "../../library/guards.ts";
import { findProgram } from "../../process/program.ts";
import type { Env } from "../../process/types.ts";
import { brokenLine, hooksSeenBy, requireToml, withoutTrust, withTrust } from "./codex-trust.ts";
import { changeOf, type FileChange, Receipt } from "./files.ts";
import { installationFor, MARK } from "./hosts.ts";
import { withHooks, withoutHooks } from "./settings.ts";

export interface InstallOptions {
  env: Env;
  dryRun: boolean;
  /** Called with each change before it is made. */
  onChange(change: FileChange): void;
}

/** Every file is read and checked before the first is written. Returns what the user should know. */
export async function install(host: string, options: InstallOptions): Promise<string | null> {
  const { env, dryRun } = options;
  const { files, settings, trust } = installationFor(host, env);
  const receipt = new Receipt(host, env);
  const changes = Object.entries(files).map(([path, text]) =>
    changeOf(
      path,
      (old) => {
        if (old === null || old.includes(MARK)) return text;
        throw new InputError(`${path} exists, and Goalpost did not write it. Move it away, and install again.`);
      },
      text,
    ),
  );
  if (settings) {
    const alone = withHooks(settings, "", new Set());
    changes.push(changeOf(settings.path, (text) => withHooks(settings, text ?? "", receipt.made), alone));
  }
  if (!trust) {
    carryOut(changes, receipt, options);
    return null;
  }

  requireToml(trust, changeOf(trust, (text) => text).before ?? "");
  const codex = findProgram("codex", env);
  if (!codex) throw new InputError("codex is not on PATH, and only it can tell the hashes by which it trusts hooks.");
  carryOut(changes, receipt, options);
  if (dryRun) return `It would also list these hooks, and no others, as trusted in ${trust}.`;
  const hooks = await hooksSeenBy(codex, env);
  if (hooks.length < Object.keys(settings?.hooks ?? {}).length) {
    throw new InputError(
      `Codex does not list the hooks that were written, so it would not run them. Update Codex, see that ${trust} does not turn hooks off, and install again.`,
    );
  }
  const untrusted = hooks.filter(({ trustStatus }) => trustStatus !== "trusted");
  if (untrusted.length === 0) return null;
  const trusting = changeOf(trust, (text) => withTrust(text ?? "", untrusted), withTrust("", untrusted));
  if (brokenLine(trusting.after ?? "")) {
    throw new InputError(
      `The hooks are written, but the form of "hooks" in ${trust} leaves no room to list them as trusted. Codex skips them until you trust them with its /hooks command.`,
    );
  }
  carryOut([trusting], receipt, options);
  return null;
}

export function uninstall(host: string, options: InstallOptions): void {
  const { files, settings, trust } = installationFor(host, options.env);
  const receipt = new Receipt(host, options.env);
  const edited = (path: string, edit: (text: string) => string) =>
    changeOf(path, (text) => {
      const rest = text && edit(text);
      return receipt.made.has(path) && /^\s*(\{\})?\s*$/.test(rest ?? "") ? null : rest;
    });
  const changes = Object.keys(files).map((path) => changeOf(path, (text) => (text?.includes(MARK) ? null : text)));
  if (settings) changes.push(edited(settings.path, (text) => withoutHooks(settings, text, receipt.made)));
  if (trust) changes.push(edited(trust, withoutTrust));
  carryOut(changes, receipt, options);
  if (!options.dryRun) receipt.close();
}

function carryOut(changes: FileChange[], receipt: Receipt, { env, dryRun, onChange }: InstallOptions): void {
  requireUserIn(env, "change an agent's hooks");
  const real = changes.filter(({ before, after }) => before !== after);
  real.forEach(onChange);
  if (!dryRun) receipt.apply(real);
}
