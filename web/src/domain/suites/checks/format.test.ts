import { expect, test } from "vitest";
import { describeResult } from "./format";
import type { Variant } from "./queries";

test("a case with an error is not counted as failed", () => {
  const of = (passed_cases: number, failed_cases: number, error_cases: number) =>
    describeResult({ cases: 40, variants: [{ passed_cases, failed_cases, error_cases } as Variant] });
  expect(of(40, 0, 0)).toBe("40 of 40 cases passed");
  expect(of(37, 0, 3)).toBe("37 of 40 cases passed, 3 had an error");
  expect(of(37, 2, 1)).toBe("2 of 40 cases failed, 1 had an error");
});

test("the result of several variants is their verdicts", () => {
  const of = (...verdicts: string[]) => {
    const others = verdicts.map((verdict, i) => ({
      name: `v${i + 1}`,
      against_baseline: { verdict, cases: verdict ? 40 : 0 },
    }));
    return describeResult({ cases: 40, variants: [{ name: "today" }, ...others] as Variant[] });
  };
  expect(of("", "")).toBe("No case has been compared");
  expect(of("unclear")).toBe("No clear difference from today");
  expect(of("unclear", "better")).toBe("v2 is better than today");
  expect(of("better", "worse", "better")).toBe("v2 is worse and 2 variants are better than today");
});
