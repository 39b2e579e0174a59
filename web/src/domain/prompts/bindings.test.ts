import { expect, test } from "vitest";
import {
  bindsRunCode,
  changeBinding,
  type Endpoint,
  matchesPattern,
  resolveList,
  type ToolSelection,
} from "./bindings";

test.each([
  ["get_*", "get_", true],
  ["get_*", "Get_order", false],
  ["get_*", "forget_it", false],
  ["*_order", "get_orders", false],
  ["*", "a/b\nc", true],
  ["a*b*c", "a-c-b-c", true],
  ["ab*ba", "aba", false],
  ["a**a", "aa", true],
  ["get.?*", "get_order", false],
  ["get", "get_order", false],
  [`${"*a".repeat(100)}*b`, "a".repeat(250), false],
])("pattern %s against %j is %s", (pattern, name, matches) => {
  expect(matchesPattern(pattern, name)).toBe(matches);
});

const named = (...names: string[]) => names.map((name) => ({ name }));

test("a list gives each tool once, and only a name can be missing", () => {
  const list = resolveList(["get_b", "get_*", "put_*", "gone"], named("get_a", "get_b", "list"));
  expect(list.tools).toEqual(named("get_b", "get_a"));
  expect(Object.fromEntries(list.patterns)).toEqual({ "get_*": named("get_a", "get_b"), "put_*": [] });
  expect(list.missing).toEqual(["gone"]);
});

test("an entry that is a tool's name is no pattern", () => {
  expect(resolveList(["a*"], named("a*", "ab"))).toEqual({ tools: named("a*"), patterns: new Map(), missing: [] });
});

test.each<[string, ToolSelection | undefined, boolean]>([
  ["Platform Tools", undefined, true],
  ["p", "read_only", true],
  ["p", ["run_*"], true],
  ["p", ["get_*"], false],
  ["writing", "read_only", false],
  ["other", ["run_code"], false],
])("%s with %j binds run_code: %s", (endpoint, tools, binds) => {
  const endpoints = [
    { id: "p", name: "Platform Tools", kind: "platform" },
    { id: "w", name: "writing", kind: "platform", read_only: { run_code: false } },
    { id: "o", name: "other", kind: "mcp" },
  ] as Endpoint[];
  expect(bindsRunCode([{ endpoints: [{ endpoint, tools }] }], endpoints)).toBe(binds);
});

test("a changed binding has its fields in the server's order", () => {
  expect(JSON.stringify(changeBinding({ from_code: true, endpoints: [] }, { search: true }))).toBe(
    '{"search":true,"from_code":true,"endpoints":[]}',
  );
});
