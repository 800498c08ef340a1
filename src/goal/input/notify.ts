import type { NotifyTarget } from "../spec.ts";
import { readCommand } from "./checks.ts";
import type { Field } from "./field.ts";
import { nearest, suggestion } from "./nearest.ts";
import { show } from "./text.ts";

type Shape = Extract<NotifyTarget, { kind: "webhook" }>["shape"];

const KINDS = ["bell", "desktop", "speak", "none"] as const;
const SHAPES = ["json", "slack", "discord", "feishu", "ntfy"] as const;
const SHAPE_OF_HOST: [RegExp, Shape][] = [
  [/^hooks\.slack(-gov)?\.com$/, "slack"],
  [/(^|\.)discord(app)?\.com$/, "discord"],
  [/^open\.(feishu\.cn|larksuite\.com)$/, "feishu"],
  [/^ntfy\./, "ntfy"],
];

export function readNotifyTargets(notify: Field | undefined, commands: Field | undefined): NotifyTarget[] | undefined {
  if (!notify && !commands) return undefined;
  const listed = notify?.items().flatMap(readTargets) ?? [];
  const targets = listed.filter((target) => target !== "none");
  if (listed.includes("none") && targets.length > 0) notify?.fail('"none" cannot stand with other kinds. Keep one.');
  return [...targets, ...(commands?.items().map(commandTarget) ?? [])];
}

function commandTarget(field: Field): NotifyTarget {
  return { kind: "command", command: readCommand(field) };
}

function readTargets(field: Field): (NotifyTarget | "none")[] {
  if (field.truth === false) return ["none"];
  if (field.isMap) {
    // YAML reads `- slack: https://…` as a key with a value.
    const keys = field.keys(["command", ...SHAPES]);
    const webhooks = SHAPES.flatMap((shape) => (keys[shape] ? [webhook(keys[shape].text("a URL"), shape, field)] : []));
    const targets = keys.command ? [commandTarget(keys.command), ...webhooks] : webhooks;
    return targets.length > 0 ? targets : field.fail("expected a command or a URL, but it is empty.");
  }
  const text = field.text("a kind, a URL or a command");
  const [, prefix, url] = /^(?:(\w+): ?)?(\w+:\/\/.*)$/s.exec(text) ?? [];
  if (url !== undefined) return [webhook(url, prefix, field)];

  const words = text.split(/[\s,]+/).filter(Boolean);
  const isCommand = /^[.~$/]|^[a-z]:\\/i.test(text) || (/[^\s,] +[^\s,]/.test(text) && !words.every(isNearKind));
  if (isCommand) return [commandTarget(field)];
  if (/[:/]/.test(text) || words.length === 0)
    field.fail("a URL starts with https://, and a script's path with ./ or /.");
  return words.map((word) => {
    const kind = KINDS.find((known) => known === word.toLowerCase());
    if (kind) return kind === "none" ? kind : { kind };
    const others = "A webhook is given by its URL, and a command with --notify-cmd or notify_cmd.";
    return field.fail(`unknown kind ${show(word)}. ${suggestion(word, KINDS)} ${others}`);
  });
}

function isNearKind(word: string): boolean {
  return nearest(word, KINDS) !== null;
}

function webhook(url: string, forced: string | undefined, field: Field): NotifyTarget {
  const { hostname } = checkedUrl(url, field);
  if (forced === undefined) {
    return { kind: "webhook", url, shape: SHAPE_OF_HOST.find(([host]) => host.test(hostname))?.[1] ?? "json" };
  }
  const shape = SHAPES.find((known) => known === forced.toLowerCase());
  if (!shape) field.fail(`unknown kind of webhook ${show(forced)}. ${suggestion(forced, SHAPES)}`);
  return { kind: "webhook", url, shape };
}

/** A URL can hold a secret, so the error does not show it. */
export function checkedUrl(text: string, field: Field): URL {
  const url = /^https?:\/\/\S+$/i.test(text) ? URL.parse(text) : null;
  return url ?? field.fail("expected a URL that starts with http:// or https:// and has no spaces.");
}
