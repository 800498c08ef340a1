import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { psTable } from "../../src/process/table-ps.ts";
import { bench, daemon, eventually, isAlive, pidIn, SCOPE_MODULE } from "./support.ts";

const onLinux = process.platform === "linux";

describe("a child", () => {
  test("gets its input, and gives its output and exit code", async () => {
    const result = await bench().run("cat; echo oops >&2; exit 3", { input: "héllo" });
    expect(result).toEqual({ code: 3, signal: null, stdout: "héllo", stderr: "oops\n" });
  });

  test("can open its standard streams by name", async () => {
    const result = await bench().run("cat /dev/stdin >/dev/stdout; echo b >/dev/stderr", { input: "a" });
    expect(result).toMatchObject({ code: 0, stdout: "a", stderr: "b\n" });
  });

  test("takes its arguments as text, and only the environment that it is given", async () => {
    const { run } = bench();
    expect((await run(["printf", "%s", "$(echo x); 'y'"])).stdout).toBe("$(echo x); 'y'");
    expect((await run('echo "$A|$LANG|$VITEST"', { env: { A: "a", LANG: undefined } })).stdout).toBe("a||\n");
  });

  test("need not read a large input", async () => {
    expect(await bench().run("true", { input: "x".repeat(5_000_000) })).toMatchObject({ code: 0 });
  });

  test("that cannot start ends with the shell's code for it, and the cause", async () => {
    const { run, dir } = bench();
    expect(await run(["no-such-program"])).toMatchObject({ code: 127 });
    expect(await run(["echo", "a\0b"])).toMatchObject({ code: 126 });
    const homeless = await run("true", { cwd: join(dir, "gone") });
    expect(homeless).toMatchObject({ code: 126, stderr: expect.stringContaining("gone does not exist") });
  });

  test("never starts if it was stopped first", async () => {
    expect(await bench().run("echo ran", { signal: AbortSignal.abort() })).toMatchObject({ code: null, stdout: "" });
  });

  test("gets the stop signal that it asked for, and may clean up", async () => {
    const line = "trap 'echo tidied; exit 9' INT; echo ready; while :; do sleep 0.05; done";
    const { child, output, done } = bench().start(line, { stopSignal: "SIGINT" });
    await eventually(() => output.stdout);
    await child.stop();
    expect(await done).toMatchObject({ code: 9, stdout: "ready\ntidied\n" });
  });

  test("that ignores the stop signal is killed", async () => {
    const { child, output } = bench().start("trap '' TERM; echo ready; exec sleep 600");
    await eventually(() => output.stdout);
    expect(await child.stop()).toEqual({ code: null, signal: "SIGKILL" });
  });

  test("has ended even while a descendant floods its pipes", async () => {
    expect(await bench().run("yes & exit 4", { onStdout() {} })).toMatchObject({ code: 4 });
  });

  test("loses no output among many at once", async () => {
    const { run } = bench();
    const results = await Promise.all(Array.from({ length: 40 }, (_, number) => run(`seq ${number} 20000`)));
    const lengths = results.map(({ stdout }) => stdout.trim().split("\n").length);
    expect(lengths).toEqual(results.map((_, number) => 20_001 - number));
  });
});

describe("a sweep", () => {
  const leftovers = {
    "a background job": "sleep 600 >/dev/null 2>&1 & echo $! >pid",
    "a job that holds the pipes": "sleep 600 & echo $! >pid",
    "a job that ignores signals": "trap '' TERM HUP INT; sleep 600 & echo $! >pid",
    "a stopped job": "sleep 600 & kill -STOP $!; echo $! >pid",
    "a session of its own": daemon("pid"),
    "a session of its own that holds the pipes": daemon("pid", { stdio: "inherit" }),
    ...(onLinux && { "a session of its own with no environment": daemon("pid", { env: "{}" }) }),
  };

  test.each(Object.entries(leftovers))("ends %s", async (_, line) => {
    const { run, scope, dir } = bench();
    expect(await run(line)).toMatchObject({ code: 0 });
    const pid = await pidIn(dir, "pid");
    expect([isAlive(pid), (await scope.census()).alive]).toEqual([true, 1]);

    await scope.sweep();
    expect([isAlive(pid), (await scope.census()).alive]).toEqual([false, 0]);
  });

  test("ends a session of its own where processes are listed by ps", async () => {
    const { run, scope, dir } = bench({ table: psTable });
    await run(daemon("pid"));
    await scope.sweep();
    expect(isAlive(await pidIn(dir, "pid"))).toBe(false);
  });

  test("ends a supervisor that starts its job again", async () => {
    const { run, scope, dir } = bench();
    await run("trap '' TERM; while :; do sleep 0.02 & echo $! >>pids; echo $! >pid; wait; done &");
    await pidIn(dir, "pid");
    await scope.sweep();
    expect(readFileSync(join(dir, "pids"), "utf8").trim().split("\n").map(Number).filter(isAlive)).toEqual([]);
  });

  test("leaves another scope's processes alone", async () => {
    const [mine, theirs] = [bench(), bench()];
    await Promise.all([mine.run(daemon("pid")), theirs.run(daemon("pid"))]);
    await mine.scope.close();
    expect([await pidIn(mine.dir, "pid"), await pidIn(theirs.dir, "pid")].map(isAlive)).toEqual([false, true]);
  });

  test("spares a kept child and its helpers, but not what it starts later, until the scope closes", async () => {
    const { start, scope, dir } = bench();
    const line = "echo $$ >agent; sleep 600 & echo $! >helper; read _; sleep 600 & echo $! >job; read _";
    const { child } = start(line, { keepInputOpen: true });
    await pidIn(dir, "helper");
    child.keep();
    child.write("go\n");
    const pids = await Promise.all(["agent", "helper", "job"].map((name) => pidIn(dir, name)));

    await scope.sweep();
    expect(pids.map(isAlive)).toEqual([true, true, false]);
    await scope.close();
    expect(pids.map(isAlive)).toEqual([false, false, false]);
  });
});

describe("memory", () => {
  const measure = (body) =>
    JSON.parse(
      execFileSync(process.execPath, [
        "--input-type=module",
        "-e",
        `import { openScope } from ${SCOPE_MODULE};${body}`,
      ]),
    );

  test.each(["yes 'a line of output from a test runner'", "cat /dev/zero"])(
    "stays flat under 200 MB of %s",
    (source) => {
      const { bytes, grownMb } = measure(`
      import { boundedOutput, lineReader } from ${SCOPE_MODULE.replace("scope.ts", "output.ts")};
      const [lines, ends] = [lineReader(() => {}), boundedOutput(4096, 4096)];
      const before = process.resourceUsage().maxRSS;
      let bytes = 0;
      const onStdout = (chunk) => { bytes += chunk.length; lines.push(chunk); ends.push(chunk); };
      await openScope({ env: process.env }).start({ run: "${source} | head -c 200000000", cwd: "/", onStdout }).exited;
      console.log(JSON.stringify({ bytes, grownMb: (process.resourceUsage().maxRSS - before) / 1024 }));`);
      expect(bytes).toBe(200_000_000);
      expect(grownMb).toBeLessThan(30);
    },
  );

  test("holds no descriptor for a child that has been swept", () => {
    const { leaked } = measure(`
      import { readdirSync } from "node:fs";
      const scope = openScope({ env: process.env });
      async function openAfter(count) {
        while (count--) { await scope.start({ run: "true", cwd: "/" }).exited; await scope.sweep(); }
        return readdirSync("/dev/fd").length;
      }
      const before = await openAfter(8);
      console.log(JSON.stringify({ leaked: (await openAfter(96)) - before }));`);
    expect(leaked).toBe(0);
  });
});
