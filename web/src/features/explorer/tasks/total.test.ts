import { expect, test } from "vitest";
import { totalOf } from "./total";

const none = { pending: 0, in_progress: 0, finished: 0, failed: 0, cancelled: 0, quarantined: 0 };
const batches = [
  { id: "a", total: 10, counts: { ...none, finished: 7, failed: 3 } },
  { id: "b", total: 5, counts: { ...none, pending: 4, failed: 1 } },
];

test.each([
  [{}, 15],
  [{ batch: "b" }, 5],
  [{ status: "failed" }, 4],
  [{ batch: "a", status: "failed" }, 3],
  [{ status: "failed", search: "Oslo" }, undefined],
] as const)("%j has %s tasks", (filter, total) => {
  expect(totalOf(filter, batches)).toBe(total);
});
