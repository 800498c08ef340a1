import { readFileSync } from "node:fs";
import { build } from "esbuild";

/** What the page's script holds besides our own code. Their licences travel with it, into every saved report. */
const PAGE_LIBRARIES = ["preact", "uplot", "diff"];

/** Bundles the command, the library and the page into `outdir`. Returns the files that went in. */
export async function bundle(outdir: string): Promise<string[]> {
  const builds = await Promise.all([bundleForNode(outdir), bundlePage(outdir)]);
  return builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

function bundlePage(outdir: string) {
  const licences = PAGE_LIBRARIES.map((name) => `${name}\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
  return build({
    entryPoints: ["main.tsx", "page.css"].map((file) => ({ in: `src/web/client/${file}`, out: "page" })),
    outdir,
    bundle: true,
    minify: true,
    target: "es2023",
    // A browser drops carriage returns from an inline script, which would then fail its hash.
    footer: { js: `/*\n${licences.join("\n").replaceAll("\r", "")}*/` },
    metafile: true,
    logLevel: "error",
  });
}

function bundleForNode(outdir: string) {
  return build({
    entryPoints: { cli: "src/cli/main.ts", hook: "src/hooks/main.ts", index: "src/index.ts" },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node22",
    mainFields: ["module", "main"],
    // These load parts of themselves at run time.
    external: ["@earendil-works/*"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    metafile: true,
    logLevel: "error",
  });
}
