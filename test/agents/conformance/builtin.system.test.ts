import builtin from "../programs/builtin.ts";
import { conformance } from "./suite.ts";

conformance(builtin, { mostRefusals: 1 });
