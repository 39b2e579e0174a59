import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "harness/build.ts",
    // Each worker keeps one browser for all its files. While one waits for the app, the other has the processors.
    maxWorkers: 2,
    isolate: false,
    // Only a test that fails, or a very slow machine, uses these up.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
