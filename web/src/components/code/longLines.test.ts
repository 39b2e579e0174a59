import { expect, test } from "vitest";
import { shortenHunk, shortenLines } from "./longLines";

const filler = "x".repeat(5000);

test("only a long line is shortened", () => {
  expect(shortenLines(`a\n${filler}\nb`)).toBe(`a\n${filler.slice(0, 2000)}…\nb`);
});

test.each([0, 1900, 5000])("a change after %i characters of a long line is shown", (offset) => {
  const line = (sign: string, word: string) => ({ sign, text: `${filler.slice(0, offset)}${word}${filler}` });
  const texts = shortenHunk([line("-", "paid"), line("+", "lost")]).map(({ text }) => text);
  expect(texts).toEqual([expect.stringContaining("paid"), expect.stringContaining("lost")]);
  expect(texts.join("").length).toBeLessThanOrEqual(4004);
});
