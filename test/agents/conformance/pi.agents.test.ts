import pi from "../programs/pi.ts";
import { conformance } from "./suite.ts";

conformance(pi);
