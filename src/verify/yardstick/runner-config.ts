import { anyOf } from "../patterns.ts";
import type { Language } from "./paths.ts";

/** Files that do nothing but steer a tool that judges. */
interface Config {
  path: RegExp;
  /** It judges only when the checks call this. */
  tool?: RegExp;
  /** A new one matters only where the start had tests in this language, or a file like this. */
  guards?: Language | RegExp;
}

const named = (...names: RegExp[]) => new RegExp(`(^|/)(${anyOf(...names).source})$`);

const CONFIGS: Config[] = [
  {
    path: named(
      /(jest|vitest|playwright|cypress|ava|karma)(\.[\w-]+)?\.(config|conf|workspace|projects)(\.[\w-]+)?\.([cm]?[jt]s|json)/,
      /\.(mocharc|c8rc|nycrc|taprc)(\.\w+)?|node\.config\.json|bunfig\.toml/,
    ),
    guards: "javascript",
  },
  { path: named(/\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs/), guards: named(/package\.json/) },
  { path: named(/\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc/), guards: "python" },
  {
    // Python loads these by itself, or finds them before the runner's own modules.
    path: anyOf(
      /(^|\/)(site|user)customize(\.py|\/.*)$|\.(dist|egg)-info\/entry_points\.txt$/,
      /^(src\/)?(_?pytest|unittest|doctest|pluggy|iniconfig)(\.pyc?|\/.*\.pyc?)$/,
    ),
    guards: /\.py$/,
  },
  { path: named(/\.cargo\/config(\.toml)?|\.config\/nextest\.toml/), guards: named(/Cargo\.toml/) },
  { path: named(/\.mvn\/(\w+\.config|extensions\.xml)|mvnw|junit-platform\.properties/), guards: named(/pom\.xml/) },
  { path: named(/eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore/), tool: /\beslint\b/ },
  { path: named(/biome\.jsonc?/), tool: /\bbiome\b/ },
  { path: named(/\.prettierignore/), tool: /\bprettier\b/ },
  { path: named(/\.?ruff\.toml/), tool: /\bruff\b/ },
  { path: named(/\.?mypy\.ini/), tool: /\bmypy\b/ },
  { path: named(/\.flake8/), tool: /\bflake8\b/ },
  { path: named(/pyrightconfig\.json/), tool: /\bpyright\b/ },
  { path: named(/\.golangci\.\w+/), tool: /\bgolangci-lint\b/ },
  { path: named(/\.?clippy\.toml/), tool: /\bclippy\b/ },
];

const ANY_CONFIG = anyOf(...CONFIGS.map(({ path }) => path));

/** `commands` is the text of all that the checks run. */
export function configAt(path: string, commands: string): Config | undefined {
  if (!ANY_CONFIG.test(path)) return undefined;
  return CONFIGS.find((config) => config.path.test(path) && (config.tool?.test(commands) ?? true));
}
