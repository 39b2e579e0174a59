import { expect, test } from "vitest";
import { readParams, sourceOf } from "./source";

const file = (name: string) => new File([], name, { type: "application/vnd.ms-excel" });

test("the name decides the format", () => {
  const names = ["a.csv", "A.XLSX", "a.json", "a.json.jsonl", "a.tab", "export"];
  expect(names.map((name) => sourceOf(file(name)).format)).toEqual(["csv", "xlsx", "json", "jsonl", "tsv", "csv"]);
});

test("a file that is chosen again keeps its columns, and is a new upload", () => {
  const first = { ...sourceOf(file("a.csv")), columns: { city: "To: town", nights: "" } };
  const again = sourceOf(file("a.csv"), first);
  expect(readParams(again).column).toEqual(["city:To: town"]);
  expect(again.key).not.toBe(first.key);
  expect(sourceOf(file("b.csv"), first).columns).toEqual({});
});
