import { tryAll } from "./trial.ts";

tryAll("pytest");
