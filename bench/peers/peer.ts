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
  /** Its own pinned packages. */
  program?: Pick<Fixture, "name" | "npm">;
  /** Whether the peer called the work done. Its programs are already on the place's PATH. */
  run(place: Place, job: Job): Promise<boolean>;
}

/** Installs these at their pinned versions under .cache/, once, and puts them on the place's PATH. */
export function provide(place: Place, ...programs: Peer["program"][]): Place {
  for (const program of programs.filter((program) => program !== undefined)) {
    install(program);
    addToPath(place, binDir(program));
  }
  return place;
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
