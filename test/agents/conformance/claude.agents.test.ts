import claude from "../programs/claude.ts";
import { conformance } from "./suite.ts";

conformance(claude);
