import { expect, test } from "vitest";
import type { Check, Variant } from "../checks/queries";
import { checksOf, isAgainstBaseline, latestOf, pairOf } from "./evidence";

const version = (number: number, model = "a/m") => ({ id: "p", version: number, document: { model } });

const ran = (number: number, changes: Partial<Variant> = {}) =>
  ({ name: `v${number}`, prompt_id: "p", prompt_version: number, model: "a/m", ...changes }) as Variant;

const check = (id: string, variants: Variant[], changes: Partial<Check> = {}) =>
  ({ id, variants, status: "passed", tools: "recorded", suite_version: 3, ...changes }) as Check;

function idsOf(...checks: Check[]) {
  const pair = pairOf(version(2), version(1), checksOf({ version: 3 }, checks));
  return pair && [pair.ours.check.id, pair.theirs.check.id, isAgainstBaseline(pair)];
}

test("a check of both versions compares them, by itself only if the holder is its baseline", () => {
  expect(idsOf(check("one", [ran(1)]), check("both", [ran(1), ran(2)]))).toEqual(["both", "both", true]);
  expect(idsOf(check("both", [ran(2), ran(1)]))).toEqual(["both", "both", false]);
});

test("two checks do, once the holder's has ended", () => {
  const running = check("running", [ran(1)], { status: "running" });
  expect(idsOf(running, check("two", [ran(2)]), check("one", [ran(1)]))).toEqual(["two", "one", false]);
});

test.each<[string, Partial<Variant>, Partial<Check>]>([
  ["another model", { model: "a/other" }, {}],
  ["other settings", { settings: { temperature: 0 } }, {}],
  ["a deleted prompt of the same name", { prompt_id: "old" }, {}],
  ["an older suite", {}, { suite_version: 2 }],
  ["live tools", {}, { tools: "live" }],
  ["only some cases", {}, { status: "cancelled" }],
])("a check with %s is no evidence", (_, variant, changes) => {
  expect(idsOf(check("two", [ran(2)]), check("one", [ran(1, variant)], changes))).toBeUndefined();
  expect(idsOf(check("two", [ran(2, variant)], changes), check("one", [ran(1)]))).toBeUndefined();
});

test("a version's result is its own variant's, and on its own model if the check has that", () => {
  const checks = [check("c", [ran(1), ran(2, { name: "cheap", model: "a/small" }), ran(2)])];
  expect(latestOf(version(2), checks)?.variant.name).toBe("v2");
  expect(latestOf(version(2, "a/large"), checks)?.variant.name).toBe("cheap");
  expect(latestOf(version(3), checks)).toBeUndefined();
});
