import { expect, test } from "vitest";
import type { Check } from "./queries";
import { standingOf } from "./standing";

const variant = (verdict: string, error_cases = 0) => ({ error_cases, against_baseline: { verdict } });

test.each([
  ["passed", { status: "passed" }, []],
  ["failed", { status: "failed", failed_by: "cases" }, []],
  ["errors", { status: "failed", failed_by: "errors" }, []],
  ["paused", { status: "running", paused_by: "budget" }, [variant("worse")]],
  ["cancelled", { status: "cancelled" }, [variant("better")]],
  ["unclear", { status: "passed" }, [variant("unclear")]],
  ["better", { status: "failed", failed_by: "cases" }, [variant("unclear"), variant("better")]],
  ["worse", { status: "failed", failed_by: "cases" }, [variant("better", 1), variant("worse")]],
  ["errors", { status: "failed", failed_by: "cases" }, [variant("unclear", 40)]],
])("a check stands as %s with %o and %j", (standing, check, others) => {
  expect(standingOf({ ...check, variants: [{ error_cases: 0 }, ...others] } as Check)).toBe(standing);
});
