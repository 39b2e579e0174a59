import { expect, test } from "vitest";
import { keepsRowsFile, mentionsRows, withRowsFile } from "./rowsFile";

const suite = { name: "s", rows: { file: "data/old.csv", tags: ["a"] } };
const chosen = { file: new File([], "new.xlsx"), key: "k", data: "UEs=" };

test("a chosen file replaces the name and the content, and nothing else", () => {
  expect(withRowsFile(suite, chosen).rows).toEqual({ file: "new.xlsx", data: "UEs=", tags: ["a"] });
  expect(withRowsFile({ name: "s" }, chosen)).toEqual({ name: "s" });
});

test("only rows of the same file, with no content of their own, keep the old one", () => {
  expect(keepsRowsFile(suite, suite)).toBe(true);
  expect(keepsRowsFile(withRowsFile(suite, chosen), suite)).toBe(false);
  expect(keepsRowsFile({ name: "s", rows: { file: "other.csv" } }, suite)).toBe(false);
  expect(keepsRowsFile({ name: "s" }, { name: "s" })).toBe(false);
});

test("a variable named rows is not the suite's", () => {
  expect(["rows:\n  file: a.csv", '{"rows": {}}', "cases:\n  - variables:\n      rows: 3"].map(mentionsRows)).toEqual([
    true,
    true,
    false,
  ]);
});
