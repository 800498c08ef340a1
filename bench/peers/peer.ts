import { binDir, type Fixture } from "../../test/agents/programs/fixture.ts";
import { install } from "../../test/agents/programs/install.ts";
import { addToPath, type Place } from "../support/place.ts";

/** The same work, for whoever drives the agent. Each peer takes the parts that it has a setting for. */
export interface Job {
  objective: string;
  check: string;
  tasks?: string[];
  parallel?: number;
  /** The peer's own default if left out. */
  turns?: number;
  tokens?: number;
  dollars?: number;
  signal?: AbortSignal;
}

export interface Peer {
  name: string;
  /** The agent program that it drives. */
  agent: Fixture;
  /** Whether the peer called the work done. The agent is already on the place's PATH. */
  run(place: Place, job: Job): Promise<boolean>;
}

/** Installs a program at its pinned version under .cache/, once, and puts it on the place's PATH. */
export function provide(place: Place, program: Pick<Fixture, "name" | "npm">): void {
  install(program);
  addToPath(place, binDir(program));
}

export function checklist(tasks: string[]): string {
  return tasks.map((task) => `- [ ] ${task}\n`).join("");
}

/** For a peer that takes one piece of text. */
export function asText({ objective, check, tasks = [] }: Job): string {
  return [objective, ...tasks, `It is done when \`${check}\` passes.`].join("\n");
}

export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
