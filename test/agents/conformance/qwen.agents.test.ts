import qwen from "../programs/qwen.ts";
import { conformance } from "./suite.ts";

conformance(qwen);
