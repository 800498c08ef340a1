import { project } from "../support/goal.ts";
import { writeFiles } from "../support/scratch.ts";

export const CHECK = 'grep -qx fixed answer.txt || { echo "Error: it says $(cat answer.txt)"; exit 1; }';
export const TYPED = `Make answer.txt say fixed. --check '${CHECK}'`;

/** A scratch project, and the real hook to call as a host would. By default the user's config turns the sandbox off. */
export function hosted(files = {}, { config = "sandbox = false\n", host = "claude" } = {}) {
  const place = project({ "answer.txt": "broken\n", ...files });
  writeFiles(place.home, { ".config/goalpost/config.toml": config });

  function begin(event, input = {}, env = {}) {
    const all = { session_id: "one", cwd: place.dir, hook_event_name: event, ...input };
    return place.start(["hook", host, event], { input: JSON.stringify(all), env });
  }
  /** The reply, or null if the hook is silent. */
  async function hook(...args) {
    const { code, stdout, all } = await begin(...args).done;
    if (code !== 0) throw new Error(all);
    return JSON.parse(stdout || "null");
  }
  return {
    ...place,
    begin,
    hook,
    type: (typed, input, env) => hook("prompt", { prompt: `/goalpost ${typed}`, ...input }, env),
    stop: (message = "Done.", input, env) => hook("stop", { last_assistant_message: message, ...input }, env),
  };
}

export const contextOf = (reply) => reply.hookSpecificOutput?.additionalContext ?? JSON.stringify(reply);
