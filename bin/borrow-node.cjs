// Runs the command on Node 24, fetched once through npm. PATH is left alone, so agents and checks see the user's Node.
const { spawn, spawnSync } = require("node:child_process");
const { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");

const { platform, arch, env } = process;
const PACKAGE = `${platform === "darwin" && arch === "arm64" ? "node-bin" : "node"}-${platform}-${arch}`;

function fetched() {
  // Not a cache folder: the sandbox leaves those writable.
  const home = join(env.XDG_DATA_HOME || join(homedir(), ".local/share"), "goalpost");
  const node = join(home, "node-24/node_modules", PACKAGE, "bin/node");
  if (existsSync(node)) return node;

  console.error(
    `goal: Node ${process.versions.node} is too old for Goalpost. Fetching Node 24 through npm, once, into ${home}.`,
  );
  mkdirSync(home, { recursive: true });
  const staging = mkdtempSync(join(home, "fetching-"));
  const flags = ["--global=false", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"];
  const npm = spawnSync("npm", ["install", "--prefix", staging, ...flags, `${PACKAGE}@24`], {
    cwd: staging,
    stdio: ["ignore", "ignore", 2],
  });
  try {
    if (npm.status === 0) renameSync(staging, join(home, "node-24"));
  } catch {
    // Another `goal` got there first.
  }
  rmSync(staging, { recursive: true, force: true });
  if (existsSync(node)) return node;
  console.error("goal: Could not fetch Node 24. Install Node 22.19 or later, and try again.");
  process.exit(2);
}

const inCheckout = join(__dirname, "../node_modules/node/bin/node");
const node = existsSync(inCheckout) ? inCheckout : fetched();
// The channel closes when this process is killed, which tells the command to go too.
const child = spawn(
  node,
  ["--require", join(__dirname, "tether.cjs"), join(__dirname, "goal.cjs"), ...process.argv.slice(2)],
  {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
  },
);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`goal: Could not start ${node} (${error.code}). Install Node 22.19 or later, and try again.`);
  process.exit(2);
});
child.on("exit", (code, signal) => {
  if (code !== null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
