import { expect, test } from "vitest";
import { ago } from "./format";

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
