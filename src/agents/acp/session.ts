import type {
  AgentCapabilities,
  ClientContext,
  LoadSessionResponse,
  McpServer,
  NewSessionResponse,
} from "@agentclientprotocol/sdk";
import type { TurnRequest } from "../agent.ts";
import { isReadOnly } from "../turn-tools.ts";

/** Modes in which agents change nothing, or ask first, by their usual names and the strictest first. */
const CAREFUL_MODES = ["read-only", "ask", "approve", "default", "plan"];

export class LostConversation extends Error {
  override name = "LostConversation";
}

interface Opening {
  agent: ClientContext;
  capabilities: AgentCapabilities;
  mcpServers: McpServer[];
  model: string | null | undefined;
}

/** Opens the turn's conversation, or a new one, and returns its id. */
export async function openSession(opening: Opening, turn: TurnRequest): Promise<string> {
  const { agent, mcpServers, model } = opening;
  const session = turn.conversation
    ? await reopen(opening, turn.conversation.id, turn.cwd)
    : await agent.request("session/new", { cwd: turn.cwd, mcpServers });
  if (model) await chooseModel(agent, session, model, turn);
  if (isReadOnly(turn)) await chooseCarefulMode(agent, session);
  return session.sessionId;
}

async function reopen({ agent, capabilities, mcpServers }: Opening, sessionId: string, cwd: string) {
  const params = { sessionId, cwd, mcpServers };
  let reply: Promise<LoadSessionResponse>;
  if (capabilities.sessionCapabilities?.resume) reply = agent.request("session/resume", params);
  else if (capabilities.loadSession) reply = agent.request("session/load", params);
  else throw new LostConversation("The agent cannot go back to an earlier conversation.");
  try {
    return { ...(await reply), sessionId };
  } catch (cause) {
    // Whatever else is wrong will show again in the fresh conversation.
    throw new LostConversation("The agent could not go back to the conversation.", { cause });
  }
}

async function chooseModel(agent: ClientContext, session: NewSessionResponse, model: string, { emit }: TurnRequest) {
  const option = session.configOptions?.find(({ category }) => category === "model");
  if (option?.type !== "select") {
    emit({ type: "warning", text: `The agent offers no choice of model, so its command has to select ${model}.` });
    return;
  }
  const choices = option.options.flatMap((entry) => ("options" in entry ? entry.options : entry));
  const choice = choices.find(({ value }) => value === model) ?? choices.find(({ name }) => name === model);
  const value = choice?.value ?? model;
  if (value === option.currentValue) return;
  await agent.request("session/set_config_option", { sessionId: session.sessionId, configId: option.id, value });
}

async function chooseCarefulMode(agent: ClientContext, { sessionId, modes }: NewSessionResponse) {
  const modeId = CAREFUL_MODES.find((name) => modes?.availableModes.some(({ id }) => id === name));
  if (modeId && modeId !== modes?.currentModeId) await agent.request("session/set_mode", { sessionId, modeId });
}
