import { expect, test } from "vitest";
import type { Result, Try } from "./queries";
import { groupTries, triesToCompare } from "./tries";

test("tries that diverge alike are grouped, whatever their calls' ids, and errors apart from failures", () => {
  const tries = ["", "Oslo", "Oslo", "Lima", "Oslo", ""].map((got, i) => ({
    number: i + 1,
    status: i === 1 ? "error" : got ? "failed" : "passed",
    divergences: got ? [{ field: "recording", message: "no result", call_id: `call_${i}`, got }] : [],
  }));
  const groups = groupTries(tries as Try[]);
  expect(groups.map((group) => group.map(({ number }) => number))).toEqual([[3, 5], [4], [2], [1, 6]]);
});

/** Makes a try of each letter: p has passed, f has failed, e has had an error, and F has failed without a run. */
function triesOf(owner: string, letters: string): Try[] {
  const statuses: Record<string, string> = { p: "passed", f: "failed", F: "failed", e: "error" };
  return [...letters].map((l, i) => ({ status: statuses[l], run_id: l === "F" ? "" : `${owner}${i + 1}` }) as Try);
}

test.each([
  ["efp", "pef", "lost", ["base3", "own3"]],
  ["pef", "efp", "gained", ["base3", "own3"]],
  ["pp", "Ff", "lost", ["base1", "own2"]],
  ["p", "F", "lost", undefined],
  ["f", "f", undefined, ["base1", "own1"]],
  ["p", "e", undefined, undefined],
  [undefined, "fep", undefined, ["own3", "own1"]],
  [undefined, "ff", undefined, undefined],
])("the baseline's %s and the variant's %s, %s, are compared as %s", (theirs, own, change, expected) => {
  const result = { tries: triesOf("own", own), baseline: theirs && { tries: triesOf("base", theirs) }, change };
  expect(triesToCompare(result as Result)?.map(({ run_id }) => run_id)).toEqual(expected);
});
