import type { GoalTool, TurnRequest } from "../../agent.ts";
import type { Secrets } from "../secrets.ts";

export interface ToolContext {
  turn: TurnRequest;
  secrets: Secrets;
  /** The most that one result may hold. */
  maxChars: number;
}

export interface Tool<Input = never> extends Pick<GoalTool, "name" | "description" | "parameters"> {
  /** The input has been checked against `parameters`. What is thrown goes to the model as a failed result. */
  run(input: Input, context: ToolContext): string | Promise<string>;
}

export interface ToolResult {
  text: string;
  failed: boolean;
  /** The call could not be understood, so nothing ran. */
  malformed?: boolean;
}
