import { expect, test } from "vitest";
import { describeInputs, describeMockAnswer, describeMockCalls, describeVariant } from "./describe";

test("a variant is said by what it changes", () => {
  expect(describeVariant({ name: "a" })).toBe("The suite's prompt and model");
  expect(describeVariant({ name: "a", prompt: "p@2", settings: { temperature: 0 } })).toBe("p@2 · temperature: 0");
});

test("a mock is said with its condition, and with a result that is falsy", () => {
  const mock = { tool: "t", when: "arguments.n > 1", times: 2, result: 0 };
  expect([describeMockCalls(mock), describeMockAnswer(mock)]).toEqual(["The first 2, if arguments.n > 1", "0"]);
  expect(describeMockAnswer({ tool: "t", live: true })).toBe("The call is really sent");
});

test("what a case lacks is not said", () => {
  expect(describeInputs({ name: "a" })).toEqual([]);
  const user = { model: "a/b", goal: "Get a refund" };
  expect(describeInputs({ variables: { n: 1 }, user, mocks: [{ tool: "t" }] })).toEqual([
    "n: 1",
    "simulated user: Get a refund",
    "1 mock",
  ]);
});
