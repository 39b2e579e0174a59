import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "harness/build.ts",
    // One worker, and so one browser, for all the files.
    maxWorkers: 1,
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
