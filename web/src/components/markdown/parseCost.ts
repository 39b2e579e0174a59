const maxLength = 50_000;
const maxMarksInBlock = 1000;
const deepNesting = /^[ \t]*(?:(?:>|[-+*][ \t]|\d+[.)][ \t])[ \t]*){16}/m;

/**
 * Reports whether the Markdown parser can read a text without stalling the page. Its time grows with the square of the
 * nesting and of the marks in a block, and a model that is stuck repeating "- " writes just such text.
 */
export function isCheapToParse(text: string): boolean {
  const hasFewMarks = (block: string) => (block.match(/[[\]*_~]/g)?.length ?? 0) <= maxMarksInBlock;
  return text.length <= maxLength && !deepNesting.test(text) && text.split("\n\n").every(hasFewMarks);
}
