import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { globalSetup: "harness/build.ts", include: ["workbench/speed.ts"], testTimeout: 600_000 },
});
