import type { Check, Comparison } from "./queries";

export type Standing = Check["status"] | Comparison["verdict"] | "paused" | "errors";

/**
 * Says in one word where a check stands. For a comparison that has ended this is a verdict, since its status is mostly
 * about the baseline: it may have passed although a variant has lost every case, or failed although one is better.
 */
export function standingOf({ status, paused_by, failed_by, variants }: Check): Standing {
  if (status !== "passed" && status !== "failed") {
    return paused_by ? "paused" : status;
  }
  if (variants.length === 1) {
    return failed_by === "errors" ? "errors" : status;
  }
  const verdicts = variants.map(({ against_baseline }) => against_baseline?.verdict);
  if (verdicts.includes("worse")) {
    return "worse";
  }
  if (variants.some(({ error_cases, against_baseline }) => error_cases > 0 || against_baseline?.depends_on_errors)) {
    return "errors";
  }
  return verdicts.includes("better") ? "better" : "unclear";
}
