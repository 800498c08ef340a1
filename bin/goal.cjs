#!/usr/bin/env node
// Runs on any Node from 20: the command itself needs 22.19, and an older one borrows Node 24.
const [major, minor] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 19)) {
  // Not in the temporary folder, where a sandboxed agent could plant code.
  require("node:module").enableCompileCache(`${__dirname}/../dist/cache`);
  // Node 22 warns that its SQLite is experimental.
  if (major < 24) process.removeAllListeners("warning");
  // What agents and scripts call again and again has a small bundle of its own.
  const args = process.argv.slice(2);
  if (args[0] === "hook") require("../dist/hook.js").main(args.slice(1));
  else if (/^(status|--help|-h|--version)$/.test(args[0])) require("../dist/quick.cjs").main(args);
  else require("../dist/cli.js").main(args);
} else {
  require("./borrow-node.cjs");
}
