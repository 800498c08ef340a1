import { join } from "node:path";
import { describe } from "vitest";
import { installed } from "../support.ts";
import { readsNodeTest } from "./node-test.ts";

const binary = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;
const node = join(installed(`${binary}@20.19.5`), binary, "bin/node");

describe.each(["spec", "tap"])("Node 20 with the %s reporter", (reporter) => {
  readsNodeTest(`'${node}' --test --test-reporter=${reporter}`);
});
