import { expect, test } from "vitest";
import { foldRows, numberOfRow } from "./folding";

const folds = (lengths: number[], shown: number[] = []) =>
  foldRows(lengths, shown).flatMap(({ first, last, folded }) => (folded ? `${first}-${last}` : []));

test("a run is folded only when it has over 20 turns", () => {
  expect([0, 20, 21, 500].map((turns) => folds([turns]))).toEqual([[], [], ["1-10"], ["1-480"]]);
});

test("the rows have each turn and the ending once, and never many", () => {
  for (let turns = 0; turns <= 600; turns++) {
    const rows = foldRows([turns], []);
    expect(rows.map(({ first }) => first)).toEqual([1, ...rows.slice(0, -1).map(({ last }) => last + 1)]);
    expect(rows.at(-1)).toEqual({ first: turns + 1, last: turns + 1, folded: false });
    expect(rows.length).toBeLessThanOrEqual(22);
  }
});

test("an unfolded page splits a fold, and each of two runs keeps its end in sight", () => {
  expect(folds([500], [255, 9999])).toEqual(["1-250", "261-480"]);
  expect(folds([500, 35])).toEqual(["1-20", "41-480"]);
});

test("rows pass over the turns that are not counted", () => {
  expect([0, 1, 2, 3, 4].map((row) => numberOfRow(row, [2, 3, 6]))).toEqual([0, 1, 4, 5, 7]);
});
