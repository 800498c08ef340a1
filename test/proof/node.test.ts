import { tryAll } from "./trial.ts";

tryAll("node");
