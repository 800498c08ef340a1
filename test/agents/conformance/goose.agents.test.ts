import goose from "../programs/goose.ts";
import { conformance } from "./suite.ts";

conformance(goose, { tellsReset: false, mostRefusals: 4 });
