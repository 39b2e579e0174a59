import { expect, test } from "vitest";
import type { OpenCall } from "./queries";
import { isChosen, resolveSelection } from "./selection";

const calls = [1, 2, 9].map(
  (arrival) => ({ id: `${arrival}`, arrival, call: { status: "needs_approval" } }) as OpenCall,
);

test("choosing all leaves out what arrives later, and counts what is not loaded", () => {
  const group = {
    status: "needs_approval" as const,
    tool: "pay",
    endpoint: "",
    pipeline_id: "",
    batch_id: "",
    calls: 5,
  };
  const chosen = { seen: { total: 5, as_of: 8, groups: [group] } };
  const { selection, countOf } = resolveSelection(chosen, calls, { tool: "pay" });
  expect(calls.map((call) => isChosen(chosen, call))).toEqual([true, true, false]);
  expect(selection).toEqual({ filter: { tool: "pay" }, as_of: 8 });
  expect([countOf(), countOf("needs_login")]).toEqual([5, 0]);
});

test("a selected call that has left the inbox is dropped", () => {
  const { selection, countOf } = resolveSelection({ ids: new Set(["2", "gone"]) }, calls, {});
  expect([selection, countOf()]).toEqual([{ ids: ["2"] }, 1]);
});
