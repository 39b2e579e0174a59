import { expect, test } from "vitest";
import type { Entry } from "@/domain/runs/transcript";
import { changesOf, type Origin, originalValues } from "./draft";

const origin: Origin = {
  document: { model: "a/m", messages: [{ role: "user", content: "{{city}} {{order.lines.0}} {{constructor}}" }] },
  variables: { city: "Oslo", order: { lines: [{ n: 1 }] } },
};

test("variables start from the run's values, or the parts of them that the prompt reads", () => {
  expect(originalValues(origin, origin.document)).toEqual({ city: "Oslo", "order.lines.0": '{"n":1}' });
});

test("a fork is sent only what has changed, and the results of the calls that it keeps", () => {
  const result = { content: "Sleet", is_error: false };
  const draft = { prompt: { ...origin.document, model: "b/m" }, results: { kept: result, later: result } };
  const kept = [{ kind: "turn", calls: [{ id: "kept" }, { id: "other" }] } as Entry];
  expect(changesOf(origin, draft, { city: "Oslo", "order.lines.0": "none", unused: "x" }, kept)).toEqual({
    model: "b/m",
    prompt: undefined,
    variables: { "order.lines.0": "none" },
    results: [{ call_id: "kept", ...result }],
  });
});
