import aider, { wholeFile } from "../programs/aider.ts";
import { conformance } from "./suite.ts";

conformance(aider, { edit: wholeFile, tellsReset: false });
