import type { NewEvent } from "../goal/events.ts";
import type { Lane } from "../goal/lane.ts";
import type { GoalSpec } from "../goal/spec.ts";
import { findLane, type GoalState } from "../goal/state.ts";
import { yardstickMatcher } from "../verify/yardstick/index.ts";
import { openRepository } from "../workspace/repository.ts";
import type { Repository, Workspace } from "../workspace/types.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { Crew } from "./crew.ts";
import { protectedMatcher } from "./paths.ts";
import type { Run } from "./run.ts";

/** Where a lane's steps are taken: its files, its git and its agents. It holds nothing that a crash could lose. */
export class Site {
  readonly run: Run;
  readonly workspace: Workspace;
  readonly repository: Repository | null;
  readonly crew: Crew;
  readonly #id: string | undefined;

  private constructor(run: Run, lane: Lane, workspace: Workspace, repository: Repository | null) {
    this.run = run;
    this.workspace = workspace;
    this.repository = repository;
    this.crew = new Crew(run, { dir: lane.dir, repository });
    this.#id = lane.id;
  }

  static async open(run: Run, lane: Lane): Promise<Site> {
    const name = lane.branch && lane.id !== undefined ? lane.branch.replaceAll("/", "-") : "main";
    const [workspace, repository] = await Promise.all([workspaceAt(run, lane.dir, name), repositoryAt(run, lane.dir)]);
    return new Site(run, lane, workspace, repository);
  }

  get state(): GoalState {
    return this.run.state;
  }

  get spec(): GoalSpec {
    return this.run.spec;
  }

  get lane(): Lane {
    const lane = findLane(this.state, this.#id);
    if (!lane) throw new Error(`The worktree of task ${this.#id} is gone.`);
    return lane;
  }

  /** Appends events, all or none, as this lane's and its latest turn's. */
  record(...events: NewEvent[]): void {
    if (events.length > 0) this.run.ledger.append(...this.stamped(events));
  }

  stamped(events: NewEvent[]): NewEvent[] {
    const { id, lastTurn } = this.lane;
    const stamp = { ...(id !== undefined && { lane: id }), ...(lastTurn > 0 && { turn: lastTurn }) };
    return events.map((event) => ({ ...stamp, ...event }));
  }

  async close(): Promise<void> {
    await this.crew.close();
    await this.repository?.close();
    await this.workspace.close();
  }
}

export function workspaceAt({ state, spec, effects, ledger }: Run, dir: string, name: string): Promise<Workspace> {
  const isProtected = protectedMatcher(state);
  const isYardstick = yardstickMatcher({ checks: spec.checks, globs: spec.yardstick });
  return openWorkspace({
    dir,
    name,
    stateDir: ledger.paths.snapshots,
    env: effects.env,
    exclude: [effects.home],
    alwaysInclude: (path) => isProtected(path) || isYardstick(path) || path === spec.tasksFile,
    includeRoots: spec.protect.map((glob) => glob.replace(/[^/]*[*?[{].*/, "")).filter(Boolean),
  });
}

export function repositoryAt({ effects, ledger }: Run, dir: string): Promise<Repository | null> {
  return openRepository({ dir, stateDir: ledger.paths.snapshots, env: effects.env });
}
