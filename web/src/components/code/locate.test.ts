import { expect, test } from "vitest";
import { locate } from "./locate";

const json = '{"request": {"url": "x", "urls": [1, {"a.b": true}]}}';

test.each([
  ["request.url", '"url": "x"'],
  ["request.urls[1].a.b", '"a.b": true'],
  ["request.urls[0]", "1"],
  ["request.method", '"request"'],
  ["", "{"],
])("%s is at %s", (path, text) => {
  const { from, to } = locate(json, path);
  expect(json.slice(from, to)).toBe(text);
});
