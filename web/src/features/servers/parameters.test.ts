import { expect, test } from "vitest";
import { parametersOf } from "./parameters";

test("a parameter has its types or its choices", () => {
  const properties = {
    id: { type: ["integer", "null"], description: "Which." },
    state: { type: "string", enum: ["open", 1] },
  };
  expect(parametersOf({ properties, required: ["id"] })).toEqual([
    { name: "id", type: "integer | null", description: "Which.", required: true },
    { name: "state", type: '"open" | 1', description: "", required: false },
  ]);
});

test("a malformed schema gives only text", () => {
  expect(parametersOf(null)).toEqual([]);
  expect(parametersOf({ properties: { a: true, b: { type: {}, description: {} } }, required: "a" })).toEqual(
    ["a", "b"].map((name) => ({ name, type: "", description: "", required: false })),
  );
});
