import type { Change, Tree } from "../goal/records.ts";

/** One folder's files and their snapshots. Nothing that happens to the folder's own git changes what it sees. */
export interface Workspace {
  readonly dir: string;
  snapshot(): Promise<Tree>;
  /** Costs nothing for equal trees, or for the last two snapshots. */
  changes(from: Tree, to: Tree): Promise<Change[]>;
  /** A unified diff, cut with a note at `maxBytes`. */
  diff(from: Tree, to: Tree, options?: { paths?: string[]; maxBytes?: number }): Promise<string>;
  list(tree: Tree): Promise<string[]>;
  /** The content of each of the paths that is in the tree. */
  read(tree: Tree, paths: string[]): Promise<Map<string, Buffer>>;
  /** A tree like `base`, with each path given new content, removed (null) or taken from another tree. */
  compose(base: Tree, edits: Map<string, Buffer | null | { from: Tree }>): Promise<Tree>;
  /** A three-way merge. Files in conflict hold markers in the tree. */
  merge(base: Tree, ours: Tree, theirs: Tree): Promise<{ tree: Tree; conflicts: string[] }>;
  /** Makes these paths on disk as they are in the tree, removing those it lacks. Never writes through a symlink. */
  restore(tree: Tree, paths: string[]): Promise<void>;
  /** The tree in a scratch folder where checks run as they do here, with ignored dependencies and neighbours linked in. */
  copy(tree: Tree): Promise<{ dir: string; remove(): Promise<void> }>;
  close(): Promise<void>;
}

export type Snapshots = Pick<Workspace, "changes" | "diff" | "list" | "read">;

/** The user's git repository. Calls run nothing that the agent planted in it. Paths are relative to the workspace. */
export interface Repository {
  /** Its git folders, which an agent may write, and the hooks and config in them, which it may not. */
  readonly paths: { writable: string[]; readOnly: string[] };
  /** Null on a detached HEAD. */
  branch(): Promise<string | null>;
  /** The current commit; null before the first one. */
  head(): Promise<string | null>;
  /** Takes the current branch, and the index entries of later commits, back to this commit. Files stay as they are. */
  rewind(commit: string | null): Promise<void>;
  /** Paths that differ from HEAD: staged, changed or untracked. */
  uncommitted(): Promise<string[]>;
  /** Commits these paths as they are on disk, and leaves all else, staged or not, as it was. Never throws. */
  commit(paths: string[], message: string): Promise<CommitOutcome>;
  /** Subjects of the latest commits, newest first. */
  history(count: number): Promise<string[]>;
  /** Goes to the branch, making it if need be. Throws an InputError if that would touch uncommitted work. */
  switchTo(branch: string): Promise<void>;
  /** Makes a worktree on the branch (from HEAD if new), or finds it made. Returns this workspace's twin inside it. */
  addWorktree(dir: string, branch: string): Promise<string>;
  /** Removes the worktree and its branch. Only for work that has been merged. */
  removeWorktree(dir: string, branch: string): Promise<void>;
  /** Frees what commits have used. */
  close(): Promise<void>;
}

export type CommitOutcome = { kind: "committed"; id: string } | { kind: "nothing" } | { kind: "failed"; why: string };
