import { expect, test } from "vitest";
import { describeTokens, isWorthSearching, searchReasons } from "./toolCost";

const group = (tools: number, tokens = tools, search = false) => ({ tools, tokens, search });
const offered = undefined;

test.each([
  ["at the provider's limit", [group(100), group(28)], [offered, offered]],
  ["one past it", [group(28), group(101)], [offered, "too_many"]],
  ["with no room beside a search", [group(118), group(5, 5, true)], ["too_many", "asked"]],
  ["with just that room", [group(117), group(500, 500, true)], [offered, "asked"]],
  ["of which two must go", [group(200), group(120), group(3)], ["too_many", "too_many", offered]],
  ["at three quarters of the window", [group(2, 750)], [offered]],
  ["past that", [group(50, 300), group(2, 451)], [offered, "too_large"]],
])("bindings %s", (_, groups, reasons) => {
  expect(searchReasons(groups, { maxTools: 128, contextWindow: 1000 })).toEqual(reasons);
});

test("nothing is said to be searched for a model of which nothing is known", () => {
  expect(searchReasons([group(1623, 900_000)], {})).toEqual([offered]);
});

test.each([
  [group(40, 9_999), undefined, false],
  [group(40, 10_000), 1_000_000, true],
  [group(40, 800), 8_000, true],
  [group(10, 50_000), 100_000, false],
])("search for %j in a window of %s is suggested: %s", (size, contextWindow, suggested) => {
  expect(isWorthSearching(size, { contextWindow })).toBe(suggested);
});

test("tokens are rounded, and set against a window that is known", () => {
  expect(describeTokens(12_345)).toBe("about 12,000 tokens");
  expect(describeTokens(12_345, { contextWindow: 128_000 })).toBe("about 12,000 tokens (10% of the window)");
  expect(describeTokens(87, { contextWindow: 128_000 })).toBe("about 87 tokens (under 1% of the window)");
});
