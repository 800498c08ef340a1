// Installs the dependencies of a fresh clone, Node 24 among them. It runs on the machine's own Node, from 20.
const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");

function npm(...args) {
  // While it installs a git URL, npm hands its own settings down. Output goes to stderr, as `npm pack` prints on stdout.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", [...args, ...here], { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// The two steps keep npm from running `prepare`, which calls this script.
if (!existsSync("node_modules/node/package.json")) npm("ci", "--include=dev", "--ignore-scripts", "--loglevel=error");
if (!existsSync("node_modules/.bin/node")) npm("rebuild", "node", "esbuild", "--ignore-scripts=false");
