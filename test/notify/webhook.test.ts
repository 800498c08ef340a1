import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { notify } from "../../src/notify/notify.ts";
import { noticeOf } from "./support.ts";

const SHOUT = '<!channel> @everyone <at user_id="all"></at> 请\r\nX-Added: yes';

async function hook(answer = (response) => response.end("{}")) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push({ method: request.method, headers: request.headers, body: await text(request) });
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  function send(shape, { notice = noticeOf(SHOUT), login = "", deadlineMs = 60_000 } = {}) {
    return notify(notice, [{ kind: "webhook", shape, url: `http://${login}${host}/secret` }], { env: {}, deadlineMs });
  }
  return { posts, host, send };
}

async function posted(shape, options = {}) {
  const { posts, send } = await hook();
  expect(await send(shape, options)).toEqual([]);
  expect(posts).toMatchObject([{ method: "POST" }]);
  return posts[0];
}

test("plain JSON is the notice itself", async () => {
  const notice = noticeOf(SHOUT);
  const { body, headers } = await posted("json", { notice });
  expect([JSON.parse(body), headers["content-type"]]).toEqual([notice, "application/json"]);
});

test("Slack gets text that mentions nobody", async () => {
  const { text } = JSON.parse((await posted("slack")).body);
  expect(text).toContain("&lt;!channel&gt;");
  expect(text).not.toContain("<");
});

test("Discord gets content that mentions nobody and fits its limit", async () => {
  const body = JSON.parse((await posted("discord", { notice: noticeOf(SHOUT + "🙂".repeat(9000)) })).body);
  expect(body).toMatchObject({ content: expect.stringContaining("@everyone"), allowed_mentions: { parse: [] } });
  expect(body.content.length).toBeLessThanOrEqual(2000);
  expect(body.content.isWellFormed()).toBe(true);
});

test("Feishu gets a text message that mentions nobody", async () => {
  const { msg_type, content } = JSON.parse((await posted("feishu")).body);
  expect([msg_type, content.text.includes("请"), /<\/?at/.test(content.text)]).toEqual(["text", true, false]);
});

test("ntfy gets the agent's words in the body alone", async () => {
  const { body, headers } = await posted("ntfy");
  expect(body).toContain("请 X-Added: yes");
  expect(headers).toMatchObject({ title: "The agent has a question", priority: "high" });
  expect(headers).not.toHaveProperty("x-added");
});

test("a login in the URL is sent as basic authentication", async () => {
  const { headers } = await posted("ntfy", { login: "me:p%40ss@" });
  expect(headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
});

test.each([
  ["json", (response) => response.writeHead(500).end("/secret"), "it answered with HTTP status 500"],
  ["json", (response) => response.writeHead(302, { location: "/other" }).end(), "it answered with HTTP status 302"],
  ["json", (response) => response.destroy(), "it could not be reached"],
  ["feishu", (response) => response.end('{"code":19024}'), "it refused the message with code 19024"],
])("a failure is reported without the URL's secret: %s, %#", async (shape, answer, cause) => {
  const { send, host } = await hook(answer);
  const [failure] = await send(shape);
  expect(failure).toContain(`The webhook at ${host} failed: ${cause}`);
  expect(failure).not.toContain("secret");
});

test("a server that never answers is given up on", async () => {
  const { send } = await hook(() => {});
  expect(await send("json", { deadlineMs: 200 })).toEqual([expect.stringContaining("did not answer within 0.2 s")]);
});
