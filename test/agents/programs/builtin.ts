import type { Fixture } from "./fixture.ts";

export default {
  name: "builtin",
  configure: ({ url }) => ({ model: "scripted", env: {}, settings: { base_url: `${url}/v1` } }),
} satisfies Fixture;
