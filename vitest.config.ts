import { defineConfig } from "vitest/config";

const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      // Needs only git and Node.
      { test: { ...shared, name: "core", include: ["test/**/*.test.ts"], exclude: ["**/*.{agents,system}.test.ts"] } },
      // Needs the makers' agent programs.
      { test: { ...shared, name: "agents", include: ["test/**/*.agents.test.ts"] } },
      // Needs bubblewrap, Chromium, espeak-ng or another language's toolchain.
      { test: { ...shared, name: "system", include: ["test/**/*.system.test.ts"] } },
    ],
  },
});
