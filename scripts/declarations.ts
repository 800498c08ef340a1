import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";

/** Writes the library's types as one file, with only what its exports reach, so that it needs no other package. */
export async function writeDeclarations(outdir: string): Promise<void> {
  const quiet = () => {};
  await build({
    input: "src/index.ts",
    external: /^node:/,
    treeshake: { moduleSideEffects: false },
    plugins: [dts({ dtsOnly: true, logger: { info: quiet, warn: quiet, error: console.error } })],
    output: { dir: outdir },
    checks: { bundlerTimings: false },
    logLevel: "warn",
  });
}
