import gemini from "../programs/gemini.ts";
import { conformance } from "./suite.ts";

conformance(gemini);
