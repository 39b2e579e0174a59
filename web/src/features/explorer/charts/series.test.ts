import { expect, test } from "vitest";
import { ceiling, percent, stepName, sums, timeAxis } from "./series";

test("quiet hours keep their place, and a short history ends at the right", () => {
  const hours = [
    { hour: "2026-03-04T12:00:00Z", n: 5 },
    { hour: "2026-03-04T09:00:00Z", n: 2 },
  ];
  expect(sums(timeAxis(hours), hours, ({ n }) => n)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 5]);
});

test.each([71, 72, 24 * 71, 24 * 72, 24 * 1000])("%i hours fit a chart, and none is lost", (span) => {
  const hours = Array.from({ length: span + 1 }, (_, i) => ({ hour: new Date(Date.UTC(2026, 2, 4, 5 + i)).toJSON() }));
  const totals = sums(timeAxis(hours), hours, () => 1);
  expect(totals.length).toBeLessThanOrEqual(73);
  expect(totals.reduce((a, b) => a + b)).toBe(span + 1);
});

test("a day is named in UTC, where it begins", () => {
  const axis = timeAxis([{ hour: "2026-03-01T00:00:00Z" }, { hour: "2026-03-20T23:00:00Z" }]);
  expect([stepName(axis, 0), stepName(axis, axis.length - 1)]).toEqual(["Mar 1, 2026", "Mar 20, 2026"]);
});

test("a scale ends at a round number", () => {
  expect([0, 1, 3, 10, 81, 4100].map(ceiling)).toEqual([2, 2, 4, 10, 100, 6000]);
  expect(ceiling(0.0031)).toBeCloseTo(0.004, 9);
});

test("only none is 0%, and only all is 100%", () => {
  expect([0, 1e-6, 0.5, 0.99999, 1].map(percent)).toEqual(["0%", "0.1%", "50%", "99.9%", "100%"]);
});
