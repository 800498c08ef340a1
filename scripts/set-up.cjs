// Installs the dependencies of a fresh clone, Node 24 among them. It runs on the machine's own Node, from 20.
const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");

// npm prepares a git URL with a second global install, which races with the first for the same folder.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
  console.error(
    "npm cannot install this git URL globally in one step. Use: npm pack git+URL && npm install -g ./goalpost-*.tgz",
  );
  process.exit(1);
}

function npm(...args) {
  // npm hands its own flags down, as in `npm install -g .`. Standard output is kept for what `npm pack` prints.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", [...args, ...here], { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// The two steps keep npm from running `prepare`, which calls this script.
if (!existsSync("node_modules/node/package.json")) npm("ci", "--include=dev", "--ignore-scripts", "--loglevel=error");
if (!existsSync("node_modules/.bin/node")) npm("rebuild", "node", "esbuild", "--ignore-scripts=false");
