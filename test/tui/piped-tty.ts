// Preloaded into `goal`, so that its pipes pass for a terminal: Node has no pseudo-terminal of its own.
import { WriteStream } from "node:tty";

const { getColorDepth, hasColors } = WriteStream.prototype;
const size = { columns: Number(process.env.COLUMNS), rows: Number(process.env.LINES) };
Object.assign(process.stdin, { isTTY: true });
Object.assign(process.stdout, { isTTY: true, getColorDepth, hasColors, ...size });

process.on("message", (message: "cpu" | "throw" | typeof size) => {
  if (message === "throw") throw new Error("A fault for the test");
  if (message === "cpu") process.send?.(process.cpuUsage());
  else Object.assign(process.stdout, message).emit("resize");
});
process.channel?.unref();
