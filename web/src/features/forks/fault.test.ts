import { expect, test } from "vitest";
import type { Entry } from "@/domain/runs/transcript";
import { turnAtFault } from "./fault";

/** Makes a turn of each word: a summary, an answer, or else a call of that tool. */
function entriesOf(words: string): Entry[] {
  let round = 0;
  return words.split(" ").map((word, i) => {
    const calls = ["answer", "summary"].includes(word) ? [] : [{ name: word, round: ++round }];
    return { kind: word === "summary" ? "summary" : "turn", number: i + 1, calls } as Entry;
  });
}

test.each([
  ["a call's round, past answers and summaries", "recording", 2, "find answer summary refund", undefined, 4],
  ["a wrong answer, whatever else differs", "expect.answer.equals", 0, "find answer", "search answer", 2],
  ["a missing call, where a passing try made it", "expect.calls[0]", 0, "find answer answer", "find refund answer", 2],
  ["another tool in place of the missing one", "expect.calls[0]", 0, "search answer", "find answer", 1],
  ["a missing call that no try made", "expect.calls[0]", 0, "find answer", undefined, 2],
  ["a missing call among the first calls", "expect.calls[1]", 0, "find", undefined, 1],
])("the turn at fault for %s", (_, field, round, own, passed, turn) => {
  const run = { status: "completed", entries: entriesOf(own) } as const;
  expect(turnAtFault({ field, round, message: "" }, run, passed ? entriesOf(passed) : [])).toBe(turn);
});

test("a run that its provider has refused is not at fault in any turn that it took", () => {
  expect(turnAtFault({ field: "", message: "" }, { status: "failed", entries: entriesOf("find") }, [])).toBeUndefined();
});
