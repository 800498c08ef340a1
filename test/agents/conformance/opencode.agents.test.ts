import opencode from "../programs/opencode.ts";
import { conformance } from "./suite.ts";

conformance(opencode);
