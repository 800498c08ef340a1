import { GOAL_COMMAND } from "../../launcher.ts";
import { OPENCODE_CONVERSATION } from "../../library/hosted-shell.ts";
import { COMMAND } from "../protocol.ts";

/* OpenCode and pi have no command hooks, so a plugin in each calls `goal hook` as the other hosts do. */

export const DESCRIPTION = "Work until Goalpost has proven the goal: OBJECTIVE --check COMMAND";

function hookCaller(host: string): string {
  return `import { execFile } from "node:child_process";

const [node, goal] = ${JSON.stringify(GOAL_COMMAND)};

function hook(event, input, signal) {
  return new Promise((resolve) => {
    const child = execFile(node, [goal, "hook", "${host}", event], { signal }, (error, stdout) => {
      if (error) resolve(signal?.aborted ? {} : { systemMessage: "Goalpost failed, so any goal is unproven: " + error.message });
      else resolve(JSON.parse(stdout || "{}"));
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(input));
  });
}
`;
}

export const OPENCODE_PLUGIN = `${hookCaller("opencode")}
export const GoalpostHooks = async ({ client, directory }) => {
  // Goalpost drives this OpenCode itself.
  if (process.env.GOAL_ID) return {};
  const answered = new Map();
  const show = (message) => message && client.tui.showToast({ body: { title: "Goalpost", message, variant: "info", duration: 15000 } }).catch(() => {});
  const about = (id, agent) => ({ session_id: id, cwd: directory, permission_mode: agent === "plan" ? "plan" : "default" });
  const textOf = (parts) => parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\\n");

  async function onIdle(id) {
    const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
    const { info, parts } = data?.at(-1) ?? {};
    if (info?.role !== "assistant" || answered.get(id) === info.id) return;
    answered.set(id, info.id);
    // An aborted message may get its error only after the session has gone idle.
    const aborted = info.error ? info.error.name === "MessageAbortedError" : !info.time.completed;
    if (info.error && !aborted) return;
    const reply = await hook(aborted ? "interrupt" : "stop", { ...about(id, info.agent), last_assistant_message: textOf(parts) });
    show(reply.systemMessage);
    if (reply.decision !== "block") return;
    const { agent, providerID, modelID, variant } = info;
    const body = { agent, model: { providerID, modelID }, variant, parts: [{ type: "text", text: reply.reason }] };
    await client.session.promptAsync({ path: { id }, body });
  }

  return {
    async config(config) {
      config.command = { ${COMMAND}: { description: ${JSON.stringify(DESCRIPTION)}, template: "/${COMMAND} $ARGUMENTS" }, ...config.command };
    },
    async "command.execute.before"({ command, arguments: typed }, { parts }) {
      // The template's copy has been through a string replacement, which garbles $& and $'.
      if (command === "${COMMAND}") parts.find((part) => part.type === "text").text = "/${COMMAND} " + typed;
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const reply = await hook("prompt", { ...about(sessionID, message.agent), prompt: textOf(parts) });
      show(reply.reason ?? reply.systemMessage);
      if (reply.decision === "block") throw new Error(reply.reason);
      const added = reply.hookSpecificOutput?.additionalContext;
      if (added) parts.find((part) => part.type === "text").text += "\\n\\n" + added;
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.${OPENCODE_CONVERSATION} = sessionID;
    },
    async event({ event }) {
      if (event.type !== "session.idle") return;
      onIdle(event.properties.sessionID).catch((error) => show("Goalpost failed, so any goal is unproven: " + error.message));
    },
  };
};
`;

export const PI_EXTENSION = `${hookCaller("pi")}
export default function (pi) {
  // Goalpost drives this pi itself.
  if (process.env.GOAL_ID) return;
  const about = (context) => ({ session_id: context.sessionManager.getSessionId(), cwd: context.cwd });
  const show = (context, text) => text && (context.hasUI ? context.ui.notify(text, "info") : console.error(text));

  // It is here to be listed. What is typed reaches the hook as any other input does.
  pi.on("session_start", (_, context) => {
    if (!context.hasUI) return;
    pi.registerCommand("${COMMAND}", {
      description: ${JSON.stringify(DESCRIPTION)},
      handler: async (typed) => pi.sendUserMessage("/${COMMAND} " + typed, { deliverAs: "followUp" }),
    });
  });

  pi.on("input", async ({ text, images }, context) => {
    const reply = await hook("prompt", { ...about(context), prompt: text });
    show(context, reply.reason ?? reply.systemMessage);
    if (reply.decision === "block") return { action: "handled" };
    const added = reply.hookSpecificOutput?.additionalContext;
    return added ? { action: "transform", text: text + "\\n\\n" + added, images } : { action: "continue" };
  });

  pi.on("agent_before_settle", async (event, context) => {
    if (event.outcome !== "completed" || event.continue) return;
    const parts = event.context.llmMessages.findLast(({ role }) => role === "assistant")?.content ?? [];
    const said = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\\n");
    const reply = await hook("stop", { ...about(context), last_assistant_message: said }, context.signal);
    show(context, reply.systemMessage);
    if (reply.decision !== "block") return;
    const entry = { type: "custom_message", customType: "${COMMAND}", content: reply.reason, display: true };
    return { entries: [...event.entries, entry], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }, context) => {
    if (aborted) show(context, (await hook("interrupt", about(context))).systemMessage);
  });
}
`;
