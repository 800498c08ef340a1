import { hash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";

/** Any port, so that a forwarded one works. */
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** Refuses another site's page, and another site's name that has been pointed at this machine. */
export const ownSiteOnly: MiddlewareHandler = async (c, next) => {
  const { host = "", origin } = c.req.header();
  if (!LOOPBACK.test(host)) return c.json({ error: "The Host header must be 127.0.0.1 or localhost." }, 403);
  if (origin !== undefined && origin !== `http://${host}`) return c.json({ error: "Other sites are refused." }, 403);
  return next();
};

/** The token is never a cookie, which the browser would also send to every other port of this machine. */
export function hasToken({ req }: Context, token: string): boolean {
  const given = req.header("authorization")?.replace(/^Bearer /i, "") ?? req.query("token") ?? "";
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"));
}
