import type { Task } from "../goal/records.ts";

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** One place in the file that says whether a task is done. */
export interface Mark {
  start: number;
  end: number;
  done: boolean;
}

/** A task as a file writes it. Its id may be missing, and its dependencies and check names are as they were typed. */
export interface Entry extends Omit<Task, "id" | "done"> {
  id: string | null;
  /** Where it starts, for errors. */
  start: number;
  /** It is done when it has marks and all of them say so. */
  marks: Mark[];
  /** The marks are the boxes of its criteria, so ticking only some is no claim. */
  marksAreSteps: boolean;
  mark(done: boolean): Edit[];
}

/** A task that is to be added. */
export interface Draft extends Pick<Task, "title" | "description" | "criteria" | "priority" | "dependsOn"> {
  id: string | null;
  commands: string[];
}

/** What each format makes of a file. */
export interface Document {
  entries: Entry[];
  branchName: string | null;
  append(drafts: Draft[]): Edit;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

export function applyEdits(text: string, edits: Edit[]): string {
  let edited = "";
  let from = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return edited + text.slice(from);
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** What stands on the line before this offset. */
export function lineBefore(text: string, offset: number): string {
  let start = offset;
  while (start > 0 && !"\r\n".includes(text.charAt(start - 1))) start--;
  return text.slice(start, offset);
}
