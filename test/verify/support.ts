import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { commandCheck } from "../../src/goal/input/checks.ts";
import { openScope } from "../../src/process/scope.ts";
import { runCheck } from "../../src/verify/run-check.ts";
import { cleanEnv } from "../support/scratch.ts";

const ROOT = resolve(import.meta.dirname, "../..");

/** Runs a command as a check. `check` holds other keys of the check. */
export async function run(command, cwd, env = cleanEnv(), check = {}) {
  const scope = openScope({ env });
  try {
    return await runCheck({ ...commandCheck(command), ...check }, { cwd, scope });
  } finally {
    await scope.close();
  }
}

/** The machine's toolchains and its package-cache settings, without what Vitest adds. */
export function toolchainEnv(extra = {}) {
  const wanted =
    /^(PATH|HOME|LANG|JAVA_HOME|(GO|CARGO|RUSTUP|MAVEN|PYENV|PIP_|SSL_|npm_config_registry).*|.*_(CERTS|BUNDLE|PROXY|proxy))$/;
  const inherited = Object.entries(process.env).filter(([name]) => wanted.test(name));
  return { ...Object.fromEntries(inherited), npm_config_update_notifier: "false", ...extra };
}

/** The node_modules folder of a pinned package, installed once under .cache/. */
export function installed(pin) {
  const dir = join(ROOT, ".cache/runners", pin);
  if (!existsSync(dir)) {
    const partial = `${dir}.${process.pid}`;
    mkdirSync(partial, { recursive: true });
    writeFileSync(join(partial, "package.json"), "{}");
    const args = ["install", "--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", pin];
    execFileSync("npm", args, { cwd: partial, env: toolchainEnv(), stdio: "pipe" });
    // Another test file may have been quicker.
    if (existsSync(dir)) rmSync(partial, { recursive: true });
    else renameSync(partial, dir);
  }
  return join(dir, "node_modules");
}

export const JEST = "jest@30.2.0";
export const MOCHA = "mocha@11.7.4";
export const TAPE = "tape@5.9.0";

/** Gives a project a pinned package, or else this project's own packages, which include Vitest. */
export function withPackages(dir, pin) {
  symlinkSync(pin ? installed(pin) : join(ROOT, "node_modules"), join(dir, "node_modules"));
  return dir;
}

export const pom = (extra = "") => `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>demo</groupId><artifactId>demo</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>${extra}
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
  </plugins></build>
</project>
`;
