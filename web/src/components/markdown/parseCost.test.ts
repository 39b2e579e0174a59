import { expect, test } from "vitest";
import { isCheapToParse } from "./parseCost";

test.each(["- ", ">", "1. ", "> - ", "a]", "*a **a "])("%j over and over is left as text", (unit) => {
  expect(isCheapToParse(`Well:\n${unit.repeat(2000)}x`)).toBe(false);
});

test("a long answer with lists, quotes and rules is rendered", () => {
  expect(isCheapToParse(`> - **One** [link](https://example.com)\n\n${"-".repeat(40)}\n\n`.repeat(400))).toBe(true);
});
