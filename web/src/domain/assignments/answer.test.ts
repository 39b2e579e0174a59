import { expect, test } from "vitest";
import { parseJSON, printJSON } from "@/api/json";
import { type FormField, submittedFields, typedIn } from "./answer";

function fieldOf(type: FormField["type"], use: FormField["use"], value: unknown = null, name = "x"): FormField {
  return { name, label: name, type, use, optional: false, value };
}

test.each<[FormField["type"], unknown, string]>([
  ["short_text", " 007 ", '" 007 "'],
  ["number", " 9007199254740993 ", "9007199254740993"],
  ["number", "1,5", '"1,5"'],
  ["boolean", false, "false"],
  ["json", '{"n": 0.10000000000000000001}', '{"n":0.10000000000000000001}'],
  ["json", '"text"', '"text"'],
  ["json", " ", "null"],
])("a %s that holds %j is submitted as %s", (type, x, json) => {
  expect(printJSON(submittedFields([fieldOf(type, "fill")], { fields: { x } }))).toBe(`{"x":${json}}`);
});

test("a rework submits the last values, and a generated one only if it was changed", () => {
  const order = parseJSON('{"id":9007199254740993}');
  const generated = fieldOf("json", "correct", order, "generated");
  const fields = [fieldOf("long_text", "read", "a", "input"), generated, fieldOf("json", "fill", order)];
  const answer = { fields: { generated: typedIn(generated, {}), removed: 1 } };
  expect(printJSON(submittedFields(fields, answer))).toBe('{"x":{"id":9007199254740993}}');
});

test("a field may have the name of a member of every object", () => {
  expect(typedIn(fieldOf("short_text", "fill", null, "constructor"), { fields: {} })).toBe(null);
});
