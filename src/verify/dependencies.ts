import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { captures } from "./patterns.ts";
import { parseTable, tableAt, valueAt } from "./tables.ts";

interface Manifest {
  name: RegExp;
  lockFiles: string[];
  dependencies(text: string): string[];
}

const keysOf = (table: unknown, sections: string[]) => sections.flatMap((name) => Object.keys(tableAt(table, name)));

const NPM_SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

const MANIFESTS: Manifest[] = [
  {
    name: /(^|\/)package\.json$/,
    lockFiles: ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
    dependencies: npmDependencies,
  },
  {
    name: /(^|\/)pyproject\.toml$/,
    lockFiles: ["uv.lock", "poetry.lock", "pdm.lock"],
    dependencies: pyprojectDependencies,
  },
  {
    name: /(^|\/)([^/]*requirements[^/]*|requirements\/[^/]+)\.(txt|in)$/,
    lockFiles: [],
    dependencies: (text) => text.split("\n").flatMap(requirementName),
  },
  {
    name: /(^|\/)go\.mod$/,
    lockFiles: ["go.sum", "go.work.sum"],
    dependencies: (text) => captures(text, /^[ \t]*(?:require[ \t]+)?([\w.-]+\.\S+)[ \t]+v\d\S*[ \t]*(?:\/\/.*)?$/gm),
  },
  { name: /(^|\/)Cargo\.toml$/, lockFiles: ["Cargo.lock"], dependencies: cargoDependencies },
  { name: /(^|\/)pom\.xml$/, lockFiles: [], dependencies: mavenDependencies },
  {
    name: /(^|\/)Gemfile$/,
    lockFiles: ["Gemfile.lock"],
    dependencies: (text) => captures(text, /^[ \t]*gem[ (]+["']([^"']+)/gm),
  },
];

export function manifestAt(path: string): Manifest | undefined {
  return /(^|\/)(node_modules|vendor|\.venv)\//.test(path) ? undefined : MANIFESTS.find(({ name }) => name.test(path));
}

/** A lock file sits beside its manifest or, in a monorepo, above it. */
export function locks(lockFile: string, manifest: string): boolean {
  const { dir, base } = posix.parse(lockFile);
  return Boolean(manifestAt(manifest)?.lockFiles.includes(base)) && (dir === "" || manifest.startsWith(`${dir}/`));
}

function npmDependencies(text: string): string[] {
  const manifest = parseTable(text);
  // An alias installs another package under the name.
  return NPM_SECTIONS.flatMap((section) => Object.entries(tableAt(manifest, section))).map(
    ([name, version]) => /^npm:(@?[^@]+)/.exec(String(version))?.[1] ?? name,
  );
}

function requirementName(line: string): string[] {
  const url = /^\s*(?:-e\s+)?((?:git\+|https?:)\S+?)(?:@[\w.-]+)?(?:#\S*)?\s*$/.exec(line)?.[1];
  if (url) return [url.replace(/\/\/[^/]*@/, "//")];
  const name = /^\s*([a-z\d][\w.-]*)/i.exec(line)?.[1];
  return name ? [name.toLowerCase().replace(/[-_.]+/g, "-")] : [];
}

function pyprojectDependencies(text: string): string[] {
  const root = parseTable(text, parseToml);
  const poetry = tableAt(root, "tool", "poetry");
  const requirements = [
    valueAt(root, "project", "dependencies"),
    valueAt(root, "build-system", "requires"),
    valueAt(root, "tool", "uv", "dev-dependencies"),
    ...Object.values(tableAt(root, "project", "optional-dependencies")),
    ...Object.values(tableAt(root, "dependency-groups")),
    ...[poetry, ...Object.values(tableAt(poetry, "group"))].map((group) =>
      keysOf(group, ["dependencies", "dev-dependencies"]),
    ),
  ];
  return requirements
    .flat()
    .flatMap((line) => (typeof line === "string" && line !== "python" ? requirementName(line) : []));
}

function cargoDependencies(text: string): string[] {
  const root = parseTable(text, parseToml);
  return [root, tableAt(root, "workspace"), ...Object.values(tableAt(root, "target"))]
    .flatMap((table) => ["dependencies", "dev-dependencies", "build-dependencies"].map((name) => tableAt(table, name)))
    .flatMap((section) => Object.entries(section))
    .map(([name, source]) => String(valueAt(source, "package") ?? name));
}

function mavenDependencies(text: string): string[] {
  const live = text.replace(/<!--[\s\S]*?-->|<exclusions>[\s\S]*?<\/exclusions>/g, "");
  return captures(live, /<dependency>([\s\S]*?)<\/dependency>/g).map((body) =>
    [/<groupId>\s*([^<\s]+)/, /<artifactId>\s*([^<\s]+)/].map((tag) => tag.exec(body)?.[1]).join(":"),
  );
}
