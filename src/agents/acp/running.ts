import { type AgentCapabilities, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../../goal/errors.ts";
import type { Failure } from "../../goal/records.ts";
import type { GoalTool, TurnOutcome, TurnRequest } from "../agent.ts";
import { exitFailure } from "../command-exit.ts";
import { classifyText } from "../failures.ts";
import { outcomeOfEnding } from "../json-lines.ts";
import { serveTools, type ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import { type Connection, connect } from "./connection.ts";
import { CANCELLED } from "./permissions.ts";
import type { AcpProgram } from "./program.ts";
import { Prompt, type Session } from "./prompt.ts";
import { LostConversation, openSession } from "./session.ts";
import { toolServerEntry } from "./tool-relay.ts";

/** One process of a program, which takes turn after turn. */
export class RunningProgram {
  readonly #program: AcpProgram;
  readonly #connection: Connection;
  #capabilities: AgentCapabilities | undefined;
  #server: ToolServer | undefined;
  #tools: GoalTool[] = [];
  #session: Session | undefined;
  #activity: Prompt | "opening" | "idle" = "opening";

  constructor(program: AcpProgram, turn: TurnRequest) {
    this.#program = program;
    this.#connection = connect(program, turn, {
      update: (notification) => {
        if (this.#activity instanceof Prompt) this.#activity.update(notification);
        // Some wake up by themselves, as when a background job ends. Work between turns would escape the budget.
        else if (this.#activity === "idle" && notification.update.sessionUpdate === "tool_call") this.#stop();
      },
      permission: (request) => (this.#activity instanceof Prompt ? this.#activity.permission(request) : CANCELLED),
    });
  }

  get alive(): boolean {
    return !this.#connection.closed.aborted;
  }

  async run(turn: TurnRequest): Promise<TurnOutcome> {
    this.#activity = "opening";
    this.#tools = turn.tools;
    try {
      turn.signal.addEventListener("abort", this.#stop);
      const session = await this.#open(turn).finally(() => turn.signal.removeEventListener("abort", this.#stop));
      turn.emit({ type: "conversation", id: session.id });
      if (turn.signal.aborted) return { kind: "stopped" };
      this.#activity = new Prompt(this.#program, turn, session);
      return await this.#activity.send(this.#connection);
    } catch (error) {
      if (this.alive) return { kind: "failed", failure: failureOf(error) };
      const { name, install } = this.#program;
      const ending = await this.#connection.child.stop().then(() => this.#connection.ended);
      if (install) return outcomeOfEnding(turn, ending, install);
      return { kind: "failed", failure: exitFailure(name, ending.exit, ending.stderr) };
    } finally {
      this.#activity = "idle";
      this.#tools = [];
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#connection.child.stop(), this.#server?.close()]);
    this.#session?.records?.close?.();
  }

  readonly #stop = (): void => void this.#connection.child.stop();

  async #open(turn: TurnRequest): Promise<Session> {
    if (this.#session && this.#session.id === turn.conversation?.id) return this.#session;
    const { agent, child } = this.#connection;
    // Jobs left running through a wait must not be kept as if they were the program's own helpers.
    const mayKeep = !this.#capabilities || (await turn.scope.census()).alive === 0;
    const [capabilities, server] = await Promise.all([this.#initialize(turn), this.#serve(turn)]);
    await this.#closeSession(capabilities);
    const mcpServers = server ? [toolServerEntry(server, capabilities.mcpCapabilities?.http ?? false)] : [];
    const id = await openSession({ agent, capabilities, mcpServers, model: this.#program.model }, turn);
    this.#session = { id, records: await this.#program.openRecords?.(id, turn.scope.env) };
    if (mayKeep) child.keep();
    return this.#session;
  }

  async #initialize(turn: TurnRequest): Promise<AgentCapabilities> {
    if (this.#capabilities) return this.#capabilities;
    const readTextFile = isReadOnly(turn) && this.#program.readsThroughClient === true;
    const { protocolVersion, agentCapabilities = {} } = await this.#connection.agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile } },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(`The agent speaks version ${protocolVersion} of the protocol, and Goalpost ${PROTOCOL_VERSION}.`);
    }
    this.#capabilities = agentCapabilities;
    return agentCapabilities;
  }

  async #serve({ tools }: TurnRequest): Promise<ToolServer | undefined> {
    if (tools.length > 0) this.#server ??= await serveTools(() => this.#tools);
    return this.#server;
  }

  async #closeSession({ sessionCapabilities }: AgentCapabilities): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    session?.records?.close?.();
    if (!session || !sessionCapabilities?.close) return;
    // This only frees the program's memory, so a refusal does no harm.
    await Promise.allSettled([this.#connection.agent.request("session/close", { sessionId: session.id })]);
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof LostConversation) return { kind: "context", message: error.message };
  if (!(error instanceof RequestError)) return { kind: "other", message: messageOf(error) };
  const { message, data } = error;
  return classifyText(data ? `${message} ${typeof data === "string" ? data : JSON.stringify(data)}` : message);
}
