import { expect, test } from "vitest";
import { numberOrText, parseJSON, printJSON } from "@/api/json";
import { blankShape, readShape, repeatedName, retype, skeleton, writeShape } from "./parameters";
import { readForm, type ToolForm, withoutCredentials, writeForm } from "./toolForm";

const parameters = {
  type: "object",
  properties: {
    location: { type: "string", description: "The city", minLength: 1 },
    unit: { type: "string", enum: ["celsius", "fahrenheit"] },
    days: { type: "array", items: { type: "object", properties: { on: { type: "string" } }, required: ["on"] } },
  },
  required: ["location", "unit"],
  additionalProperties: false,
};

const tool = {
  type: "function",
  definition: { schema: { name: "get_weather", description: "Weather", parameters, strict: true } },
  request: {
    type: "http",
    method: "get",
    url: "https://example.com/now?key=hunter2",
    headers: { Authorization: "Bearer hunter2" },
    query: { token: "hunter2" },
    retry: { maxAttempts: 3, exponentialFactor: 1.5 },
  },
  timeout_ms: 500,
  read_only: false,
  approval: true,
  max_result_bytes: 8000,
};

test("a tool comes back from the form as it went in", () => {
  expect(writeForm(readForm(tool) as ToolForm)).toEqual(tool);
});

test.each([
  '{"type":["string","null"]}',
  '{"anyOf":[{"type":"string"},{"$ref":"#/$defs/a"}]}',
  '{"type":"string","enum":["a, b"," c"]}',
  '{"type":"string","enum":[]}',
  '{"type":"integer","enum":[9007199254740993]}',
  '{"type":"array","items":true}',
  '{"type":"object","properties":{"a":true}}',
  '{"type":"object","properties":{"a":{}},"required":["b"]}',
  '{"type":"object","properties":{"__proto__":{"type":"string"}}}',
])("the form loses nothing of %s", (json) => {
  expect(printJSON(writeShape(readShape(parseJSON(json) as Record<string, unknown>)))).toBe(json);
});

test.each([
  [[]],
  [{ name: "search", input_schema: {} }],
  [{ ...tool, request: { headers: [] } }],
  [{ definition: { schema: { parameters: 4 } } }],
])("there is no form for %j", (value) => {
  expect(readForm(value)).toBeUndefined();
});

test("a renamed parameter keeps its place and stays required", () => {
  const shape = readShape(parameters);
  const renamed = shape.parameters.map((row) => (row.name === "location" ? { ...row, name: "city" } : row));
  const schema = writeShape({ ...shape, parameters: renamed });
  expect(Object.keys(schema.properties as object)).toEqual(["city", "unit", "days"]);
  expect(schema.required).toEqual(["city", "unit"]);
});

test("a new type drops the old one's keywords", () => {
  expect(writeShape(retype(readShape(parameters.properties.location), "array"))).toEqual({
    type: "array",
    description: "The city",
    items: { type: "string" },
  });
});

test("a repeated name is found at any depth", () => {
  const row = { ...blankShape("string"), name: "id", required: false };
  const items = { ...blankShape("object"), parameters: [row, row] };
  expect(repeatedName({ ...blankShape("object"), parameters: [{ ...row, items }] })).toBe("id");
  expect(repeatedName(readShape(parameters))).toBeUndefined();
});

test("a skeleton has the required parameters", () => {
  expect(skeleton(parameters)).toEqual({ location: "", unit: "celsius" });
});

test("a number may be half typed", () => {
  expect(["", ".5", "2.", "ten"].map(numberOrText)).toEqual([undefined, 0.5, 2, "ten"]);
});

test("a check while typing sends no credential", () => {
  const request = { type: "http", method: "get", url: "https://example.com", retry: tool.request.retry };
  expect(withoutCredentials(tool)).toEqual({ ...tool, request });
});
