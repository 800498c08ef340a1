// Runs the command in the first argument as a check, and prints the result and how far this process grew.
import { commandCheck } from "../../src/goal/input/checks.ts";
import { openScope } from "../../src/process/scope.ts";
import { runCheck } from "../../src/verify/run-check.ts";

const scope = openScope({ env: process.env });
const before = process.resourceUsage().maxRSS;
const result = await runCheck(commandCheck(process.argv[2]), { cwd: ".", scope });
await scope.close();
console.log(JSON.stringify({ ...result, grownMb: (process.resourceUsage().maxRSS - before) / 1024 }));
