import { expect, test } from "vitest";
import { groupTries } from "./tries";

test("tries that diverge alike are grouped, whatever their calls' ids", () => {
  const tries = ["", "Oslo", "Lima", "Oslo", ""].map((got, i) => ({
    number: i + 1,
    run_id: `run_${i}`,
    status: got ? ("failed" as const) : ("passed" as const),
    passed: !got,
    divergences: got ? [{ field: "recording", message: "no result", call_id: `call_${i}`, got }] : [],
    cost_usd: null,
    latency_ms: 1,
  }));
  expect(groupTries(tries).map((group) => group.map(({ number }) => number))).toEqual([[2, 4], [3], [1, 5]]);
});
