import { dump } from "js-yaml";
import { markTasks, readTaskList } from "../../src/tasks/list.ts";
import { timed } from "../support/process.ts";
import { inRounds, median, type Report } from "../support/report.ts";

const SIZES = [500, 5000];
const ROUNDS = 5;

const tasksOf = (size: number) =>
  Array.from({ length: size }, (_, at) => ({
    id: `T${at + 1}`,
    title: `Move module ${at + 1} to the modern client`,
    check: `node --test test/${at + 1}.test.js`,
    passes: false,
  }));

const FORMATS: Record<string, (tasks: ReturnType<typeof tasksOf>) => string> = {
  "PRD.md": (tasks) => tasks.map(({ id, title, check }) => `- [ ] ${id}: ${title}\n  - Check: \`${check}\`\n`).join(""),
  "prd.json": (tasks) => JSON.stringify({ tasks }, null, 2),
  "tasks.yaml": (tasks) => dump({ tasks }),
};

export default async function taskList(): Promise<Report> {
  const rows: Report["rows"] = [["File", "Tasks", "Read, ms", "Mark one done, ms"]];
  for (const [name, write] of Object.entries(FORMATS)) {
    for (const size of SIZES) {
      const bytes = Buffer.from(write(tasksOf(size)));
      if (readTaskList(bytes, name).tasks.length !== size) throw new Error(`${name} was not read whole.`);
      const steps = [() => readTaskList(bytes, name), () => markTasks(bytes, name, new Map([["T7", true]]))];
      const results = await inRounds(ROUNDS, steps, timed<unknown>);
      rows.push([`\`${name}\``, size, ...results.map((runs) => median(runs.map(({ ms }) => ms)))]);
    }
  }
  return { title: "Reading a task list", rows, targets: [] };
}
