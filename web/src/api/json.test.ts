import { expect, test } from "vitest";
import { asText, indentJSON, isText, parseJSON, printJSON, tryJSON } from "./json";

test.each([
  "9007199254740993",
  '{"id":-12345678901234567890123}',
  "[0.12345678901234567890123,1e999,3]",
  '{"text":"9007199254740993 \\" 9007199254740993","n":9007199254740993}',
])("%s is printed as it was written", (json) => {
  expect(printJSON(parseJSON(json))).toBe(json);
});

test("a string of millions of escapes is read", () => {
  const text = `${'"\n'.repeat(3_000_000)}\u2028 9007199254740993 \\`;
  expect((parseJSON(JSON.stringify([text, 1])) as string[])[0] === text).toBe(true);
});

test("an ordinary number stays a number", () => {
  expect(parseJSON("[1.0, 0.30000000000000004, 9007199254740991]")).toEqual([1, 0.30000000000000004, 2 ** 53 - 1]);
});

test("a big number is not text", () => {
  const big = parseJSON("9007199254740993");
  expect([isText(big), asText(big)]).toEqual([false, "9007199254740993"]);
});

test("marking makes no bad JSON good", () => {
  expect(tryJSON("{90071992547409931: 1}")).toBeUndefined();
});

test("indenting keeps numbers, order and strings", () => {
  expect(indentJSON('{"2":1.0,"1":[{},"a, {b}: \\""]}')).toBe(
    '{\n  "2": 1.0,\n  "1": [\n    {},\n    "a, {b}: \\""\n  ]\n}',
  );
});

test("deep nesting is indented in linear space", () => {
  const deep = "[".repeat(5000) + "]".repeat(5000);
  expect(indentJSON(deep).length).toBeLessThan(60 * deep.length);
});
