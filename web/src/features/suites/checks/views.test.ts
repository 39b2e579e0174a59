import { expect, test } from "vitest";
import type { Variant } from "@/domain/suites/checks/queries";
import { chooseCompared, chooseView, viewsOf } from "./views";

const of = (passed_cases: number, failed_cases: number, error_cases: number, lost?: number) =>
  ({ passed_cases, failed_cases, error_cases, against_baseline: lost && { lost, gained: 0 } }) as Variant;

test("only views that have cases are offered", () => {
  expect(viewsOf(of(4, 0, 0))).toEqual(["all"]);
  expect(viewsOf(of(4, 2, 1, 2))).toEqual(["failed", "error", "passed", "lost", "all"]);
});

test("the list begins with failures, or else errors, and leaves a view that has emptied", () => {
  expect([of(4, 2, 1), of(4, 0, 1), of(4, 0, 0)].map((one) => chooseView(one))).toEqual(["failed", "error", "all"]);
  expect(chooseView(of(4, 2, 1), "passed")).toBe("passed");
  expect(chooseView(of(4, 2, 0), "error")).toBe("all");
  // The server refuses to compare the baseline with itself.
  expect(chooseView(of(4, 2, 0), "lost")).toBe("all");
});

test("the variant that is compared is the one asked for, or else a worse one", () => {
  const others = ["unclear", "better", "worse"].map(
    (name) => ({ name, against_baseline: { verdict: name } }) as Variant,
  );
  expect(["better", "gone", undefined].map((name) => chooseCompared(others, name)?.name)).toEqual([
    "better",
    "worse",
    "worse",
  ]);
  expect(chooseCompared([])).toBeUndefined();
});
