import { expect, test } from "vitest";
import { lineOf } from "./lineOf";

const text = "name: trips\ncases:\n  - name: Oslo\n  - name: Lima\n    expect:\n      rounds: -1";

test.each([
  ["name", 1, "name: trips"],
  ["cases[1].expect.rounds", 6, "      rounds: -1"],
  ["cases[1].expect", 5, "    expect:"],
  ["cases[0].recording[3].tool", 3, "  - name: Oslo"],
  ["prompt", 1, "name: trips"],
])("%s is on line %d", (path, number, line) => {
  const found = lineOf(text, path);
  expect([found.number, text.slice(found.from, found.to)]).toEqual([number, line]);
});
