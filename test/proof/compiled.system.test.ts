import { tryAll } from "./trial.ts";

tryAll("go", "cargo", "make");
