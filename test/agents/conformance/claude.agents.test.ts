import { subscriber } from "../programs/claude.ts";
import { conformance } from "./suite.ts";

conformance(subscriber);
