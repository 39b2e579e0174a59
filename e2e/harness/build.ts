import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the binary for the tests, unless TOOLROOM_BINARY names one. */
export function setup() {
  if (process.env.TOOLROOM_BINARY) {
    return;
  }
  const folder = mkdtempSync(join(tmpdir(), "toolroom-e2e-"));
  process.env.TOOLROOM_BINARY = join(folder, "toolroom");
  execFileSync("go", ["build", "-o", process.env.TOOLROOM_BINARY, ".."], { stdio: "inherit" });
  return () => rmSync(folder, { recursive: true });
}
