import type { Notice } from "../goal/records.ts";
import type { NotifyTarget } from "../goal/spec.ts";
import { boundedOutput } from "../process/output.ts";
import { bodyOf, escapeMarkup, titleOf } from "./text.ts";

type Webhook = Extract<NotifyTarget, { kind: "webhook" }>;

interface Post {
  headers: Record<string, string>;
  body: string;
}

const DISCORD_SUPPRESS_EMBEDS = 1 << 2;

/** In every shape the agent's words stay text: they mention nobody, and no link in them is fetched for a preview. */
const SHAPES: Record<Webhook["shape"], (notice: Notice) => Post> = {
  json,
  slack: (notice) =>
    json({ text: escapeMarkup(chatText(notice)), mrkdwn: false, unfurl_links: false, unfurl_media: false }),
  discord: (notice) =>
    json({ content: chatText(notice), allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
  // Feishu reads <at user_id="all"> in plain text, and has no escape for it.
  feishu: (notice) =>
    json({ msg_type: "text", content: { text: chatText(notice).replace(/<(?=\s*\/?at\b)/gi, "＜") } }),
  ntfy: (notice) => ({
    headers: {
      "Content-Type": "text/plain; charset=utf-8",
      Title: titleOf(notice),
      Priority: ["blocked", "question", "fault"].includes(notice.event) ? "high" : "default",
    },
    body: bodyOf(notice),
  }),
};

export function webhookProblem({ url }: Webhook): string | null {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? "") ? null : "its address is not an http or https URL";
}

/** The rest of a webhook's URL is its password. */
export function webhookName({ url }: Webhook): string {
  const host = URL.parse(url)?.host;
  return host ? `The webhook at ${host}` : "The webhook";
}

/** Null if the notice was taken. Error messages and replies can quote the URL, so only their codes are passed on. */
export async function postWebhook(target: Webhook, notice: Notice, timeoutMs: number): Promise<string | null> {
  const problem = webhookProblem(target);
  if (problem) return problem;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const { headers, body } = SHAPES[target.shape](notice);
    const url = new URL(target.url);
    if (url.username || url.password) {
      const login = decodeURIComponent(`${url.username}:${url.password}`);
      headers.Authorization = `Basic ${Buffer.from(login).toString("base64")}`;
      url.username = url.password = "";
    }
    // Following a redirect would turn the POST into a GET, and lose the notice without a word.
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    if (response.ok && target.shape === "feishu") return await feishuRefusal(response);
    await response.body?.cancel();
    return response.ok ? null : `it answered with HTTP status ${response.status}`;
  } catch (error) {
    if (signal.aborted) return `it did not answer within ${timeoutMs / 1000} s`;
    const code = (error as { cause?: { code?: string } }).cause?.code;
    return code ? `it could not be reached (${code})` : "it could not be reached";
  }
}

/** Feishu refuses with status 200 and a code other than 0. */
async function feishuRefusal(response: Response): Promise<string | null> {
  const reply = boundedOutput(4096, 0);
  for await (const chunk of response.body ?? []) reply.push(Buffer.from(chunk));
  const code = /"code"\s*:\s*([1-9]\d*)/.exec(reply.text())?.[1];
  return code ? `it refused the message with code ${code}; see the bot's security settings` : null;
}

function json(payload: object): Post {
  return { headers: { "Content-Type": "application/json" }, body: JSON.stringify(payload) };
}

function chatText(notice: Notice): string {
  return `${titleOf(notice)}\n${bodyOf(notice)}`;
}
