import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { PACKAGE_ROOT } from "../launcher.ts";
import type { Saved } from "./model.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M3 1v7h10V1M8 8v7" fill="none" stroke="#d98a00" stroke-width="2.4"/></svg>`;

/** The whole page in one document, and the policy under which only its own script and style apply. */
export function pageDocument(saved?: Saved): { html: string; policy: string } {
  const [script = "", style = ""] = ["js", "css"].map((kind) =>
    readFileSync(`${PACKAGE_ROOT}dist/page.${kind}`, "utf8"),
  );
  const only = (source: string) => `'sha256-${hash("sha256", source, "base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${only(script)}`,
    `style-src ${only(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
    ...(saved ? [] : ["connect-src 'self'", "frame-ancestors 'none'"]),
  ].join("; ");
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    saved && `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Goalpost</title>',
    `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}"><style>${style}</style></head><body>`,
    "<noscript>This page needs JavaScript. <code>goal report</code> gives the evidence as text.</noscript>",
    saved && `<script type="application/json" id="saved">${JSON.stringify(saved).replaceAll("<", "\\u003c")}</script>`,
    `<script>${script}</script></body></html>\n`,
  ];
  return { html: html.filter(Boolean).join("\n"), policy };
}
