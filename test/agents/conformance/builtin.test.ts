import builtin from "../programs/builtin.ts";
import { conformance } from "./suite.ts";

// With no sandbox, this needs only git and Node.
function configure(place) {
  const setup = builtin.configure(place);
  return { ...setup, settings: { ...setup.settings, sandbox: false } };
}

conformance({ ...builtin, configure }, { mostRefusals: 1 });
