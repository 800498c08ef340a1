import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Abilities } from "../../../src/agents/agent.ts";
import { project } from "../../support/goal.ts";
import { type ModelRequest, type Reply, type Script, startModel } from "../../support/model/server.ts";
import { writeFiles } from "../../support/scratch.ts";
import { binDir, type Fixture } from "../programs/fixture.ts";

export { delegates, inOrder, remembers } from "./scripts.ts";

export interface Options {
  /** For an agent that is not in the table of adapters. */
  can?: Abilities;
  /** For an agent with no shell tool: the text by which a reply replaces a file. */
  edit?(path: string, content: string): string;
  /** Whether the agent made this request for itself, as for a title. By default, one that offers no tools. */
  isChore?(request: ModelRequest): boolean;
  /** False where the agent does not pass on when a spent quota comes back. */
  tellsReset?: boolean;
  /** How many requests the agent may spend on a refusal that no retry mends. */
  mostRefusals?: number;
  /** Cases that the agent is known not to meet, by their key, each with the reason. */
  except?: Record<string, string>;
}

export interface Subject extends Options {
  fixture: Fixture;
  can: Abilities;
}

export const OBJECTIVE = "Make answer.txt say fixed.";
export const CLAIM = "All done.\n\n<promise>COMPLETE</promise>";
const CHECK = 'grep -qx fixed answer.txt || { echo "Error: answer.txt still says $(cat answer.txt)"; exit 1; }';

/** The replies of a turn that writes a file and ends on a message. */
export function writes({ edit }: Subject, content: string, message: string, path = "answer.txt"): Reply[] {
  if (edit) return [{ text: `${edit(path, `${content}\n`)}\n\n${message}` }];
  return [{ shell: `echo ${content} > ${path}` }, { text: message }];
}

export function isReview({ text }: ModelRequest): boolean {
  return text.includes("You are an independent reviewer");
}

/** A scratch project in which the real command runs the real agent program against the scripted model. */
export async function trial(subject: Subject, script: Script, objective = OBJECTIVE) {
  const { fixture, isChore = ({ tools }) => !subject.edit && tools.length === 0 } = subject;
  const asked: ModelRequest[] = [];
  const model = await startModel((request) => {
    if (isChore(request) && !isReview(request)) return { text: "A summary." };
    asked.push(request);
    return script(request);
  });
  onTestFinished(() => model.close());

  const place = project({ "answer.txt": "broken\n" });
  const setup = fixture.configure({ home: place.home, url: model.url });
  Object.assign(place.env, { PATH: `${binDir(fixture)}:${place.env.PATH}` }, setup.env);
  const settings = {
    agent: fixture.name,
    checks: [{ name: "answer", run: CHECK }],
    context: "marathon",
    ...(setup.model && { model: setup.model, prices: { [setup.model]: { input: 2, output: 20 } } }),
    ...setup.settings,
  };
  writeFiles(place.home, { "GOAL.md": `---\n${JSON.stringify(settings)}\n---\n${objective}\n` });
  const agentArgs = setup.args ? ["--", ...setup.args] : [];
  const begin = (...flags: string[]) => place.start(["follow", join(place.home, "GOAL.md"), ...flags, ...agentArgs]);

  return {
    ...place,
    model,
    /** The requests that the script answered. */
    asked,
    begin,
    /** Runs the goal until it stops. */
    follow: (...flags: string[]) => begin(...flags).done,
    /** What `goal status` should say of the tokens, going by the server's bills. */
    billed() {
      const { input, cached, cacheWrite, output } = model.billed();
      return { used: input + cacheWrite + output, cached, output };
    },
  };
}

/** One case of the suite. */
export interface Case {
  title: string;
  /** Left out for a case that applies to every agent. */
  when?(subject: Subject): unknown;
  run(subject: Subject): Promise<void>;
}
