import { tryAll } from "./trial.ts";

tryAll("vitest", "jest");
