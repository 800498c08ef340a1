import { readFileSync } from "node:fs";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** What the page's script holds besides our own code. Their licences travel with it, into every saved report. */
const PAGE_LIBRARIES = ["preact", "uplot", "diff"];

/** Bundles the command, the library and the page into `outdir`. Returns the files that went in. */
export async function bundle(outdir: string): Promise<string[]> {
  const builds = await Promise.all([bundleForNode(outdir), bundleQuickCommands(outdir), bundlePage(outdir)]);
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

const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node22",
  mainFields: ["module", "main"],
  metafile: true,
  logLevel: "error",
} as const satisfies BuildOptions;

function bundleForNode(outdir: string) {
  return build({
    ...FOR_NODE,
    entryPoints: { cli: "src/cli/main.ts", hook: "src/hooks/main.ts", index: "src/index.ts" },
    outdir,
    splitting: true,
    format: "esm",
    // These load parts of themselves at run time.
    external: ["@earendil-works/*"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
}

/** The same command again, with only what `status` and `--help` run. One CommonJS file starts in half the time. */
function bundleQuickCommands(outdir: string) {
  const onlyStatus: Plugin = {
    name: "only-status",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./ }, ({ kind, path, importer }) => {
        // Commander uses it for subcommands that are programs, and there are none.
        if (path === "node:child_process" && importer.includes("commander")) return { path, namespace: "unused" };
        return kind === "dynamic-import" && path !== "./status.ts" ? { external: true } : null;
      });
      onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {}" }));
    },
  };
  return build({
    ...FOR_NODE,
    entryPoints: ["src/cli/main.ts"],
    outfile: `${outdir}/quick.cjs`,
    minifyWhitespace: true,
    define: { "import.meta.url": "fileUrl" },
    banner: { js: '"use strict"; const fileUrl = require("node:url").pathToFileURL(__filename);' },
    plugins: [onlyStatus],
  });
}
