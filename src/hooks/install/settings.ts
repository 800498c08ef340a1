import { findNodeAtLocation, type Node } from "jsonc-parser";
import { JsonText } from "./json-text.ts";

/** Ends the command of each hook that Goalpost installed, wherever Goalpost was at the time. */
export const OUR_COMMAND = /goal\.cjs'? hook \w+ \w+$/;

export interface HookSettings {
  path: string;
  /** The hook for each of the host's events. */
  hooks: Record<string, { type: "command"; command: string; timeout: number }>;
  /** Set unless the user has. */
  defaults?: Record<string, number>;
}

/** The settings with the hooks in them. `made` gets the keys that were not there. */
export function withHooks({ path, hooks, defaults = {} }: HookSettings, text: string, made: Set<string>): string {
  const json = new JsonText(path, text.trim() ? text : "{}\n");
  function ensure(parent: string[], key: string, value: unknown): void {
    if (json.find([...parent, key])) return;
    json.append(parent, key, value);
    made.add([...parent, key].join("."));
  }
  ensure([], "hooks", {});
  for (const [event, hook] of Object.entries(hooks)) {
    ensure(["hooks"], event, []);
    const earlier = ourHook(json, event);
    // In place, since Codex knows each hook that it trusts by its position.
    if (earlier) json.replace(earlier, hook, 5);
    else json.append(["hooks", event], null, { hooks: [hook] });
  }
  for (const [key, value] of Object.entries(defaults)) ensure([], key, value);
  return json.text;
}

/** The settings without the hooks, and without the keys in `made` that nobody has put to use. */
export function withoutHooks({ path, hooks, defaults = {} }: HookSettings, text: string, made: Set<string>): string {
  if (!text.trim()) return text;
  const json = new JsonText(path, text);
  function prune(keys: string[], isUnused: (node: Node) => boolean): void {
    const node = json.find(keys);
    if (node && made.has(keys.join(".")) && isUnused(node)) json.remove(node);
  }
  const isEmpty = ({ offset, length }: Node) => /^.\s*.$/.test(json.text.slice(offset, offset + length));
  for (const [key, value] of Object.entries(defaults)) prune([key], (node) => node.value === value);
  for (const event of Object.keys(hooks)) {
    for (let hook = ourHook(json, event); hook; hook = ourHook(json, event)) {
      const group = hook.parent?.children?.length === 1 && hook.parent.parent?.parent;
      json.remove(group || hook);
    }
    prune(["hooks", event], isEmpty);
  }
  prune(["hooks"], isEmpty);
  return json.text;
}

function ourHook(json: JsonText, event: string): Node | undefined {
  const groups = json.find(["hooks", event], "array")?.children ?? [];
  return groups
    .flatMap((group) => findNodeAtLocation(group, ["hooks"])?.children ?? [])
    .find((hook) => OUR_COMMAND.test(findNodeAtLocation(hook, ["command"])?.value));
}
