import { expect, test } from "vitest";
import { valueColumns } from "./layout";

test("the columns are the version's, then other versions', then the file's", () => {
  const document = {
    name: "trips",
    inputs: [{ name: "city" }],
    nodes: [
      { id: "route", kind: "gate" as const },
      { id: "draft", kind: "subtask" as const, fields: [{ name: "note", type: "json", source: "llm" } as const] },
    ],
  };
  const tasks = [
    { fields: { old: 1, city: "Oslo" }, extra: { booking: "007" } },
    { fields: { city: "Lima" }, extra: { booking: "008", note: "typed" } },
  ];
  expect(valueColumns(document, tasks)).toEqual([
    { name: "city", of: "fields" },
    { name: "note", of: "fields", type: "json" },
    { name: "old", of: "fields" },
    { name: "booking", of: "extra" },
    { name: "note", of: "extra" },
  ]);
});
