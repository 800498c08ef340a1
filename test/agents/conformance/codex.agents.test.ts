import codex from "../programs/codex.ts";
import { conformance } from "./suite.ts";

conformance(codex);
