#!/usr/bin/env node
// Runs on any Node from 20: the command itself needs 22.19, and an older one borrows Node 24.
const [major, minor] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 19)) {
  // Not in the temporary folder, where a sandboxed agent could plant code.
  require("node:module").enableCompileCache(`${__dirname}/../dist/cache`);
  // Node 22 warns that its SQLite is experimental.
  if (major < 24) process.removeAllListeners("warning");
  // An agent runs the hook at every stop, so that skips the command line's code.
  if (process.argv[2] === "hook") require("../dist/hook.js").main(process.argv.slice(3));
  else require("../dist/cli.js").main(process.argv.slice(2));
} else {
  require("./borrow-node.cjs");
}
