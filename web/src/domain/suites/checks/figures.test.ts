import { expect, test } from "vitest";
import {
  formatDifference,
  formatDifferenceInterval,
  formatInterval,
  formatRate,
  formatScore,
  formatScoreInterval,
} from "./figures";

test("a rate is never rounded to none or all", () => {
  const rates = [0, 1 / 100_000, 0.0004, 0.8236, 0.99999, 1, 1 - 1e-16, null];
  expect(rates.map(formatRate)).toEqual(["0%", "0.001%", "0.04%", "82.4%", "99.999%", "100%", "100%", "–"]);
  expect([[0.7225, 1], null].map(formatInterval)).toEqual(["72.3% to 100%", "–"]);
});

test("a difference has its sign, however small it is", () => {
  expect([0.032, -0.01, 0, -0.0002, 0.11, null].map(formatDifference)).toEqual([
    "+3.2 points",
    "−1 point",
    "0 points",
    "−0.02 points",
    "+11 points",
    "–",
  ]);
  expect(formatDifferenceInterval([-0.015, 0.079])).toBe("−1.5 to +7.9");
});

test("a score of any size stays short", () => {
  const scores = [0.66666, 1, 12345.6, -0.000123456, 1.234e300, null];
  expect(scores.map((score) => formatScore(score))).toEqual(["0.667", "1", "12,346", "−0.000123", "1.23E300", "–"]);
  expect(formatScoreInterval([-0.1, 0.25], "exceptZero")).toBe("−0.1 to +0.25");
});
