import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** The rows of the table in the docs, from the top. */
const LAYERS = [...read("docs/architecture.md").matchAll(/^\|((?: `\w+(?:\/|\.ts)`)+) \|/gm)].map(([, names]) =>
  names.match(/[\w.]+/g),
);
const partOf = (path) => path.split("/")[1];
const layerOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));

const FILES = globSync("src/**/*.{ts,tsx}", { cwd: ROOT });
const IMPORTS = FILES.flatMap((from) =>
  [...read(from).matchAll(/\b(?:from |import[ (])"(\.[^"]+)"/g)].map(([, to]) => ({
    from,
    to: join(dirname(from), to),
  })),
);

test("every file is in a layer, and imports never point up", () => {
  expect(IMPORTS).toContainEqual({ from: "src/loop/loop.ts", to: "src/goal/next-step.ts" });
  expect(FILES.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(IMPORTS.filter(({ from, to }) => layerOf(to) < layerOf(from))).toEqual([]);
});

test("only the library opens the store, the workspace or the loop for a way in", () => {
  const isAboveLibrary = (path) => layerOf(path) < layerOf("src/library/");
  // home.ts only names folders.
  const isBehindLibrary = (path) =>
    ["loop", "workspace", "store"].includes(partOf(path)) && path !== "src/store/home.ts";
  expect(IMPORTS.filter(({ from, to }) => isAboveLibrary(from) && isBehindLibrary(to))).toEqual([]);
});
