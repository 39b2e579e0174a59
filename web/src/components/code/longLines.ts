// This file shortens the lines that hold a whole result, or a whole file in base64.

const maxLineLength = 2000;

/** How much of a changed line is shown before the change. */
const leadLength = 200;

function isLong(line: string): boolean {
  return line.length > maxLineLength;
}

/** Returns as much of a line as may be shown, from an offset on, with "…" where more was. */
function excerpt(line: string, from = 0): string {
  const to = from + maxLineLength;
  return `${from > 0 ? "…" : ""}${line.slice(from, to)}${line.length > to ? "…" : ""}`;
}

/** Returns a text with only the start of each long line. */
export function shortenLines(text: string): string {
  return text
    .split("\n")
    .map((line) => excerpt(line))
    .join("\n");
}

export type DiffLine = { sign: string; text: string };

/**
 * Shortens the long lines of a diff's hunk. The first such line that is removed is taken to become the first that is
 * added, and so on. If their starts would not show the change, both are shown from just before it.
 */
export function shortenHunk(lines: DiffLine[]): DiffLine[] {
  const longWith = (sign: string) => lines.filter((line) => line.sign === sign && isLong(line.text));
  const added = longWith("+");
  const offsets = new Map<DiffLine, number>();
  for (const [i, before] of longWith("-").entries()) {
    const after = added[i];
    const shared = after ? sharedLength(before.text, after.text) : 0;
    if (after && shared > maxLineLength - leadLength) {
      offsets.set(before, shared - leadLength).set(after, shared - leadLength);
    }
  }
  return lines.map((line) => ({ ...line, text: excerpt(line.text, offsets.get(line)) }));
}

/** Counts the characters with which both texts begin. */
function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) {
    length++;
  }
  return length;
}
