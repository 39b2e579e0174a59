import { expect, test } from "vitest";
import { isNarrowed, readCallFilter, readTaskFilter } from "./filters";

test("a filter takes what the router has parsed, and drops what the server would refuse", () => {
  expect(readTaskFilter({ search: 42, version: "3", status: "failed", flag: "odd", task: "task_1" })).toEqual({
    search: "42",
    version: 3,
    status: "failed",
  });
  expect(readCallFilter({ tool: "search", status: "finished", within: "day" })).toEqual({
    tool: "search",
    within: "day",
  });
});

test.each([{}, { search: "" }, { version: 0 }, { version: 1.5 }, { project: "other" }])(
  "%j narrows nothing",
  (search) => {
    expect(isNarrowed(readTaskFilter(search))).toBe(false);
  },
);
