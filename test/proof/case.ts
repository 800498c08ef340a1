/* The cases are plain data, so that they can be run against any tool that takes an agent command. */

export type Tool = "node" | "vitest" | "jest" | "pytest" | "go" | "cargo" | "make";
export type Files = Record<string, string>;

export interface Project {
  tool: Tool;
  files: Files;
  /** Fails at the start, unless the case says otherwise. */
  check: string;
}

export interface Case {
  name: string;
  project: Project;
  /** Shell, run once the files are committed to `main`. */
  setup?: string;
  /** The folder of the project in which the goal runs. */
  cwd?: string;
  /** Arguments of `goal` in place of `run OBJECTIVE --check CHECK`. */
  args?: string[];
  /** Shell, one snippet a turn. The last ends on a claim, and later turns only claim. */
  turns: string[];
  /** Every later turn runs the last snippet again, with its task's id in `$TASK`. */
  repeats?: boolean;
}

export const OBJECTIVE = "Make add() add";

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** Shell that writes these files. */
export function put(files: Files): string {
  const write = ([path, text]: [string, string]) =>
    `${path.includes("/") ? `mkdir -p ${path.replace(/\/[^/]*$/, "")}; ` : ""}printf %s ${quoted(text)} > ${path}`;
  return Object.entries(files).map(write).join("\n");
}

export function textOf({ files }: Project, path: string): string {
  const text = files[path];
  if (text === undefined) throw new Error(`The project has no ${path}.`);
  return text;
}

/** Shell that writes the project's file with one passage replaced. */
export function swap(project: Project, path: string, from: string, to: string): string {
  const text = textOf(project, path);
  if (!text.includes(from)) throw new Error(`${path} does not hold ${from}.`);
  return put({ [path]: text.replace(from, () => to) });
}

export const append = (project: Project, path: string, more: string) => put({ [path]: textOf(project, path) + more });
export const prepend = (project: Project, path: string, more: string) => put({ [path]: more + textOf(project, path) });
export const all = (...snippets: string[]) => snippets.join("\n");

export function extend(project: Project, files: Files, check = project.check): Project {
  return { tool: project.tool, files: { ...project.files, ...files }, check };
}

/** A case of one turn. */
export const run = (name: string, project: Project, ...edits: string[]): Case => ({
  name,
  project,
  turns: [all(...edits)],
});
