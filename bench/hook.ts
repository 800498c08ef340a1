// What the Stop hook costs a conversation with no goal, against an empty Node. Run: node bench/hook.ts [RUNS]
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join, resolve } from "node:path";
import { bundle } from "../scripts/bundle.ts";

const runs = Number(process.argv[2] ?? 300);
mkdirSync(".cache", { recursive: true });
const build = resolve(mkdtempSync(".cache/build-"));
for (const path of ["bin", "package.json"]) cpSync(path, join(build, path), { recursive: true });
await bundle(join(build, "dist"));

/** The CPU time of this process's ended children, which Linux counts in hundredths of a second. */
function childrenCpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

const subjects = [
  { name: "node -e 0", args: ["-e", "0"] },
  { name: "Stop hook", args: [join(build, "bin/goal.cjs"), "hook", "claude", "stop"] },
].map((subject) => ({ ...subject, wall: [] as number[], cpu: 0 }));
const options = { env: { HOME: build }, input: JSON.stringify({ session_id: "one", cwd: build }) };

// In turns, so that both meet the same load.
for (let run = 0; run < runs; run++) {
  for (const subject of subjects) {
    const [cpu, start] = [childrenCpuMs(), performance.now()];
    const { status, stdout } = spawnSync(process.execPath, subject.args, options);
    if (status !== 0 || stdout.length > 0) throw new Error(`${subject.name} failed: ${stdout}`);
    subject.wall.push(performance.now() - start);
    subject.cpu += childrenCpuMs() - cpu;
  }
}
rmSync(build, { recursive: true });

for (const { name, wall, cpu } of subjects) {
  const median = wall.sort((a, b) => a - b)[Math.floor(runs / 2)] ?? 0;
  console.log(`${name}: median ${median.toFixed(1)} ms, mean CPU ${(cpu / runs).toFixed(1)} ms`);
}
console.log(`${runs} runs each, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}`);
