import { expect, test } from "vitest";
import { ago, dollars, duration } from "./format";

const now = new Date(2026, 5, 15, 12);

test.each([
  [-0.5, "just now"],
  [-1, "1 minute ago"],
  [-59.7, "1 hour ago"],
  [-23.8 * 60, "1 day ago"],
  [7 * 24 * 60 - 1, "in 7 days"],
  [-45 * 24 * 60, "May 1, 2026"],
])("%d minutes from now is %s", (minutes, said) => {
  expect(ago(new Date(now.getTime() + minutes * 60_000), now)).toBe(said);
});

test("durations and prices are short", () => {
  expect([0, 999, 1500, 59_800, 3_720_000].map(duration)).toEqual([
    "<1 ms",
    "999 ms",
    "1.5 s",
    "1 min 0 s",
    "1 h 2 min",
  ]);
  expect([0, 0.000123, 12.5].map(dollars)).toEqual(["$0.00", "$0.00012", "$12.50"]);
});
