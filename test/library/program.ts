import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a program to its end, whatever its exit code. */
export async function ran(program, args, options) {
  const { code = 0, stdout, stderr } = await promisify(execFile)(program, args, options).catch((error) => error);
  return { code, stdout, stderr, all: stdout + stderr };
}
