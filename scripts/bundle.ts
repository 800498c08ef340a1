import { build } from "esbuild";

/** Bundles the command and the library into `outdir`. */
export async function bundle(outdir: string): Promise<void> {
  await build({
    entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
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
    logLevel: "error",
  });
}
