import { type AgentCapabilities, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../../goal/errors.ts";
import type { Failure } from "../../goal/records.ts";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { classifyText } from "../failures.ts";
import type { Resident } from "../resident.ts";
import type { ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import { type Connection, connect } from "./connection.ts";
import { CANCELLED } from "./permissions.ts";
import type { AcpProgram } from "./program.ts";
import { Prompt, type Session } from "./prompt.ts";
import { LostConversation, openSession } from "./session.ts";
import { toolServerEntry } from "./tool-relay.ts";

const CLOSE_MS = 5000;

/** One process of a program, which takes turn after turn. */
export class RunningProgram implements Resident {
  readonly program: Connection;
  readonly #traits: AcpProgram;
  readonly #tools: ToolServer | null;
  #capabilities: AgentCapabilities | undefined;
  #session: Session | undefined;
  #mayWake = false;
  #activity: Prompt | "opening" | "idle" = "opening";

  constructor(traits: AcpProgram, first: TurnRequest, tools: ToolServer | null) {
    this.#traits = traits;
    this.#tools = tools;
    const connection = connect(traits.command(isReadOnly(first), first.scope.env), first, {
      update: (notification) => {
        if (this.#activity instanceof Prompt) this.#activity.update(notification);
        // Some wake up by themselves, as when a background job ends. Work between turns would escape the budget.
        else if (this.#activity === "idle" && notification.update.sessionUpdate === "tool_call") this.#stop();
      },
      permission: (request) => (this.#activity instanceof Prompt ? this.#activity.permission(request) : CANCELLED),
    });
    this.program = { ...connection, ended: connection.ended.then((ending) => ({ ...ending, program: traits.name })) };
    void this.program.ended.then(() => {
      if (this.#activity instanceof Prompt) this.#activity.readRecords();
      this.#closeRecords();
    });
  }

  async run(turn: TurnRequest): Promise<TurnOutcome> {
    this.#activity = "opening";
    try {
      turn.signal.addEventListener("abort", this.#stop);
      const session = await this.#open(turn).finally(() => turn.signal.removeEventListener("abort", this.#stop));
      turn.emit({ type: "conversation", id: session.id });
      if (turn.signal.aborted) return { kind: "stopped" };
      this.#activity = new Prompt(this.#traits, turn, session);
      const outcome = await this.#activity.send(this.program.agent);
      this.#mayWake = this.#traits.wakesByItself || this.#activity.lingered;
      return outcome;
    } catch (error) {
      return { kind: "failed", failure: failureOf(error) };
    } finally {
      this.#activity = "idle";
    }
  }

  readonly #stop = (): void => void this.program.child.stop();

  readonly #beforeSweep = async (): Promise<void> => {
    if (!this.#mayWake || this.#activity !== "idle") return;
    const deadline = setTimeout(this.#stop, CLOSE_MS);
    await this.#closeSession();
    clearTimeout(deadline);
  };

  async #open(turn: TurnRequest): Promise<Session> {
    if (this.#session && this.#session.id === turn.conversation?.id) return this.#session;
    const { agent, child } = this.program;
    // Jobs left running through a wait must not be kept as if they were the program's own helpers.
    const mayKeep = !this.#capabilities || (await turn.scope.census()).alive === 0;
    const capabilities = await this.#initialize(turn);
    await this.#closeSession();
    const mcpServers = this.#tools ? [toolServerEntry(this.#tools, capabilities.mcpCapabilities?.http ?? false)] : [];
    const id = await openSession({ agent, capabilities, mcpServers, model: this.#traits.model }, turn);
    this.#session = { id, records: await this.#traits.openRecords?.(id, turn.scope.env) };
    if (mayKeep) child.keep(this.#beforeSweep);
    return this.#session;
  }

  async #initialize(turn: TurnRequest): Promise<AgentCapabilities> {
    if (this.#capabilities) return this.#capabilities;
    const readTextFile = isReadOnly(turn) && this.#traits.readsThroughClient === true;
    const { protocolVersion, agentCapabilities = {} } = await this.program.agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile } },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(`The agent speaks version ${protocolVersion} of the protocol, and Goalpost ${PROTOCOL_VERSION}.`);
    }
    this.#capabilities = agentCapabilities;
    return agentCapabilities;
  }

  #closeRecords(): void {
    if (!this.#session) return;
    this.#session.records?.close?.();
    this.#session.records = undefined;
  }

  async #closeSession(): Promise<void> {
    const session = this.#session;
    this.#closeRecords();
    this.#session = undefined;
    if (!session || !this.#capabilities?.sessionCapabilities?.close) return;
    // A refusal is no reason to fail the turn.
    await Promise.allSettled([this.program.agent.request("session/close", { sessionId: session.id })]);
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof LostConversation) return { kind: "context", message: error.message };
  if (!(error instanceof RequestError)) return { kind: "other", message: messageOf(error) };
  const { message, data } = error;
  const failure = classifyText(data ? `${message} ${typeof data === "string" ? data : JSON.stringify(data)}` : message);
  // The protocol carries no HTTP status, and OpenAI's 500 names none.
  return failure.kind === "other" && /server had an error/i.test(message) ? { ...failure, kind: "transient" } : failure;
}
