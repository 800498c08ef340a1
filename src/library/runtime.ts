// The command can borrow a newer Node. A library cannot, so it says why it does not load.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 22 || (major === 22 && minor < 19)) {
  throw new Error(
    `The goalpost library needs Node 22.19 or later, and this is ${process.versions.node}. Upgrade Node, or start \`goal run --json\`, which also works on Node 20.`,
  );
}
