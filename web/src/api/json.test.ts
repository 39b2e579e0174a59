import { expect, test } from "vitest";
import { asText, indentJSON, isObject, isText, parseJSON, printJSON, sameJSON, tryJSON } from "./json";

test.each([
  "9007199254740993",
  '{"id":-12345678901234567890123}',
  "[0.12345678901234567890123,1e999,1e-999,3]",
  '{"z":1,"__proto__":{"id":9007199254740993},"a":2}',
  '{"isLosslessNumber":true,"value":"1","toJSON":"x"}',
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

test("a big number is neither text nor an object", () => {
  const big = parseJSON("9007199254740993");
  expect([isText(big), isObject(big), asText(big)]).toEqual([false, false, "9007199254740993"]);
});

test("a repeated key has its last value, in its first position", () => {
  expect(printJSON(parseJSON('{"a":1,"b":2,"a":null}'))).toBe('{"a":null,"b":2}');
});

test("__proto__ is a key like any other", () => {
  expect(Object.getPrototypeOf(parseJSON('{"__proto__":{"admin":true}}'))).toBe(Object.prototype);
});

test.each([
  ['{"a":[9007199254740993],"b":1}', '{"b":1,"a":[9007199254740993]}', true],
  ["[9007199254740993]", "[9007199254740995]", false],
  ["9007199254740993", '"9007199254740993"', false],
  ['{"a":1}', '{"a":1,"b":null}', false],
  ["{}", '{"__proto__":{}}', false],
  ["[1]", "[1,2]", false],
])("%s and %s are the same: %s", (a, b, same) => {
  expect([sameJSON(parseJSON(a), parseJSON(b)), sameJSON(parseJSON(b), parseJSON(a))]).toEqual([same, same]);
});

test("a member that is undefined is as good as absent", () => {
  expect(sameJSON({ a: 1, b: undefined }, { a: 1 })).toBe(true);
});

test("a number is no key", () => {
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
