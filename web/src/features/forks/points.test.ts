import { expect, test } from "vitest";
import type { Entry } from "@/domain/runs/transcript";
import { forkPoints } from "./points";

const message = { kind: "message" } as Entry;
const turn = (round?: number) => ({ kind: "turn", calls: round ? [{ round }] : [] }) as Entry;

test("a run can be forked before each turn, and at its end unless that is an answer", () => {
  const entries = [message, message, turn(1), turn(), message, turn(2)];
  const listed = forkPoints(entries, { status: "failed", stop_reason: "" });
  expect(listed.map(({ turn, label, kept }) => [turn, label, kept])).toEqual([
    [1, "The start", 2],
    [2, "After round 1", 3],
    [3, "After follow-up 1", 5],
    [4, "After round 2", 6],
  ]);
  expect(forkPoints(entries, { status: "completed", stop_reason: "round_limit" })).toHaveLength(3);
  expect(forkPoints([message], { status: "failed", stop_reason: "" })).toHaveLength(1);
});

test("a summary is a turn, as the API counts them", () => {
  const entries = [message, turn(1), { kind: "summary" } as Entry, turn()];
  expect(forkPoints(entries, { status: "completed", stop_reason: "budget" })).toEqual([
    { turn: 1, label: "The start", kept: 1 },
    { turn: 2, label: "After round 1", kept: 2 },
    { turn: 3, label: "After summary 1", kept: 3 },
  ]);
});
