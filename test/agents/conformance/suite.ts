import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "vitest";
import { ADAPTERS } from "../../../src/agents/adapters.ts";
import type { Fixture } from "../programs/fixture.ts";
import { accountCases } from "./accounts.ts";
import { failureCases } from "./failures.ts";
import { settingsCases } from "./settings.ts";
import type { Options } from "./trial.ts";
import { workCases } from "./work.ts";

/** What every agent must do, as far as its abilities go. One case runs alone with `vitest -t KEY`. */
export function conformance(fixture: Fixture, options: Options = {}) {
  describe(`${fixture.name}, on a scripted model`, async () => {
    const subject = { ...options, fixture, can: options.can ?? (await abilitiesOf(fixture)) };
    for (const [key, { title, when, run }] of Object.entries({
      ...workCases,
      ...settingsCases,
      ...accountCases,
      ...failureCases,
    })) {
      if (when && !when(subject)) continue;
      const excuse = options.except?.[key];
      if (excuse) test.skip(`${key}: ${excuse}`);
      else test(`${key}: ${title}`, () => run(subject));
    }
  });
}

async function abilitiesOf({ name, configure }: Fixture) {
  const home = mkdtempSync(join(tmpdir(), "goalpost-test-"));
  try {
    // Creating an agent starts nothing, so nothing calls this address.
    const { env, model = null, args = [], settings } = configure({ home, url: "http://127.0.0.1:1" });
    const spec = { kind: "named", name, model, args, baseUrl: settings?.base_url ?? null } as const;
    return (await (await ADAPTERS[name]()).create(spec, { HOME: home, ...env })).can;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
