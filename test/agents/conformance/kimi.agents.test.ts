import kimi from "../programs/kimi.ts";
import { conformance } from "./suite.ts";

conformance(kimi);
