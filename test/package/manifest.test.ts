import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), "utf8");
const manifest = JSON.parse(read("package.json"));

test("the lock file names no registry", () => {
  expect(Object.values(JSON.parse(read("package-lock.json")).packages).filter(({ resolved }) => resolved)).toEqual([]);
});

test("only what the bundle leaves out is installed with the package", () => {
  expect(Object.keys(manifest.dependencies).filter((name) => !name.startsWith("@earendil-works/"))).toEqual([]);
});

test("the changelog has this version", () => {
  expect(read("CHANGELOG.md")).toContain(`\n## ${manifest.version}\n`);
});
