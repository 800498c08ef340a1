import copilot from "../programs/copilot.ts";
import { conformance } from "./suite.ts";

conformance(copilot, { tellsReset: false });
