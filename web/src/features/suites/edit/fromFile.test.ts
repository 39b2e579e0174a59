import { expect, test } from "vitest";
import { type Reading, rowsOf } from "./fromFile";

const plain: Reading = { columns: {}, expected: "", match: "contains", tag: "" };

test("with no choices, rows have only their file", () => {
  expect(rowsOf(plain, { q: "Q" }, ["q"])).toEqual({});
});

test("a heading that could not stand in a tag gets a variable, which is none of the prompt's", () => {
  const reading: Reading = { ...plain, expected: "Total ($)", match: "equals", tag: "City" };
  expect(rowsOf(reading, { city: "City", expected: "Expected" }, ["city", "expected"])).toEqual({
    columns: { expected_: "Total ($)" },
    tags: ["{{city}}"],
    expect: { answer: { equals: "{{expected_}}" } },
  });
});
