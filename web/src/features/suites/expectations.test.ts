import { expect, test } from "vitest";
import { parseJSON } from "@/api/json";
import { describeExpectations } from "./expectations";

test("zero and empty text are expectations too", () => {
  expect(describeExpectations({ rounds: 0, only: true, max_cost_usd: null, answer: { equals: "" } })).toEqual([
    "no call",
    "0 rounds",
    'answer is ""',
  ]);
  expect(describeExpectations()).toEqual([]);
});

test("an expected stop reason is said", () => {
  expect(describeExpectations({ stop_reason: "budget" })).toEqual(["ends at its budget"]);
});

test("a call is said with its exact arguments", () => {
  const id = parseJSON('{"id":9007199254740993}');
  const calls = [
    { tool: "find", arguments: id },
    { tool: "pay", including: id },
    { tool: "log" },
    { tool: "ask", schema: { required: ["id"] } },
  ];
  expect(describeExpectations({ calls })).toEqual([
    'find {"id":9007199254740993}',
    'pay including {"id":9007199254740993}',
    "log",
    'ask fitting the schema {"required":["id"]}',
  ]);
});
