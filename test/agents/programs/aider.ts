import type { Fixture } from "./fixture.ts";

export default {
  name: "aider",
  pip: ["aider-chat==0.86.2"],
  configure: ({ url }) => ({
    model: "openai/scripted",
    env: { OPENAI_API_BASE: `${url}/v1`, OPENAI_API_KEY: "made-up", LITELLM_LOCAL_MODEL_COST_MAP: "True" },
  }),
} satisfies Fixture;

/** An edit in the format that aider asks of a model it does not know. */
export function wholeFile(path: string, content: string): string {
  return `${path}\n\`\`\`\n${content}\`\`\``;
}
