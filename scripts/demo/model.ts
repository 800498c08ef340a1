import { setTimeout as delay } from "node:timers/promises";
import type { Tokens } from "../../src/goal/records.ts";

/** The parts of the tests' model server that the demo uses. */
interface Request {
  raw: string;
  text: string;
  prompt: string;
  results: string[];
}
interface Reply {
  text?: string;
  shell?: string;
  tool?: string;
  input?: object;
}
type StartModel = (
  script: (request: Request) => Promise<Reply>,
  options: { bill(request: Request, answer: object): Tokens },
) => Promise<{ url: string; close(): Promise<void> }>;

const read = (path: string): Reply => ({ tool: "read", input: { path } });
const edit = (path: string, old: string, text: string): Reply => ({ tool: "edit", input: { path, old, new: text } });
const CLAIM: Reply = { tool: "update_goal", input: { status: "complete" } };

const PARTIAL_FIX: Reply[] = [
  { tool: "search", input: { pattern: "parseAmount" } },
  read("src/money.js"),
  edit(
    "src/money.js",
    "Math.trunc(Number.parseFloat(text) * 100)",
    'Math.round(Number(text.replaceAll(",", "")) * 100)',
  ),
  { text: "Amounts are now read to the cent, with or without separators. The reports are next." },
];

const FALSE_CLAIM: Reply[] = [
  edit("src/money.js", "  const whole =", `  if (cents < 0) return \`-\${formatAmount(-cents)}\`;\n  const whole =`),
  read("src/report.js"),
  edit("src/report.js", "date < until", "date <= until"),
  CLAIM,
  { text: "I fixed negative amounts and the closing date. All the tests should pass now." },
];

const PROOF: Reply[] = [
  {
    text: "I claimed too soon: expenses:rentals is being counted as rent.",
    ...edit("src/report.js", "account.startsWith(name)", `\`\${account}:\`.startsWith(\`\${name}:\`)`),
  },
  { shell: "npm test" },
  CLAIM,
  { text: "A subaccount now needs a colon after its parent's name. This time I ran the tests." },
];

const EVIDENCE = "src/money.js rounds to the cent; src/report.js includes the last day and matches whole account names";

function review({ prompt, results }: Request): Reply {
  const numbers = new Set(prompt.match(/^\d+(?=\. )/gm));
  const findings = [...numbers].map((number) => `${number}. PASS: ${EVIDENCE}.`);
  const verdict = { text: [...findings, "<verdict>PASS</verdict>"].join("\n") };
  return [read("src/money.js"), read("src/report.js")][results.length] ?? verdict;
}

/** Serves the replies above in order, billed at four characters a token. */
export async function startScriptedModel(pauseMs: number) {
  // By URL, because test code is not type-checked.
  const server = new URL("../../test/support/model/server.ts", import.meta.url);
  const { startModel }: { startModel: StartModel } = await import(server.href);
  const replies = [...PARTIAL_FIX, ...FALSE_CLAIM, ...PROOF];
  const tokens = (text: string) => Math.ceil(text.length / 4);
  return startModel(
    async (request) => {
      await delay(pauseMs);
      if (request.text.includes("You are an independent reviewer")) return review(request);
      return replies.shift() ?? { text: "My script has ended." };
    },
    {
      bill: ({ raw }, answer) => ({
        input: tokens(raw),
        cached: 0,
        cacheWrite: 0,
        output: tokens(JSON.stringify(answer)),
      }),
    },
  );
}
