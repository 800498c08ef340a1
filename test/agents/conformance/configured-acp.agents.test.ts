import { acpAgent } from "../../../src/agents/acp/index.ts";
import { writeFiles } from "../../support/scratch.ts";
import { binDir } from "../programs/fixture.ts";
import kimi from "../programs/kimi.ts";
import { commandSpec } from "../support.ts";
import { conformance } from "./suite.ts";

/** Kimi Code as a user would define it, with none of what its preset knows. */
const configured = {
  name: "mine",
  configure(place) {
    const agent = `command = "${binDir(kimi)}/kimi acp"\nprotocol = "acp"\nwritable = ["~/.kimi-code"]`;
    writeFiles(place.home, { ".config/goalpost/config.toml": `[agents.mine]\n${agent}\n` });
    // Left to itself, it would sleep until the quota comes back.
    const env = { ...kimi.configure(place).env, KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: "1" };
    return { env, settings: { review: "mine" } };
  },
};

conformance(configured, { can: acpAgent(commandSpec("kimi acp")).can, tellsReset: false });
