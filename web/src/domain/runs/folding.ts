import { useCallback, useState } from "react";

/** A long run is shown and folded in pages of this many turns. */
export const pageSize = 10;

/** Turns by their numbers, with both ends included. */
export type Range = { first: number; last: number };

/** One turn that is shown, or some that are folded. */
export type Row = Range & { folded: boolean };

export type Folding = {
  /** They go on to one past the last turn, which stands for the ending. */
  rows: Row[];
  /** Shows the page of a turn from now on. It stays the same function. */
  unfold: (turn: number) => void;
};

/** Reports whether a run has so many turns that its first ones are folded. */
export function isLong(turns: number): boolean {
  return turns > 2 * pageSize;
}

/** Returns the turns of the page that a turn is on. */
export function pageOf(turn: number): Range {
  const first = turn - ((turn - 1) % pageSize);
  return { first, last: first + pageSize - 1 };
}

/** Returns the number of the turn in a row, where the turns in `uncounted`, which are in order, have no row of their own. */
export function numberOfRow(row: number, uncounted: number[]): number {
  return uncounted.reduce((number, skipped) => (skipped <= number ? number + 1 : number), row);
}

/** Lists the pages that a range of turns is on. The last ends where the range does. */
export function pagesOf({ first, last }: Range): Range[] {
  return Array.from({ length: Math.ceil((last - first + 1) / pageSize) }, (_, i) => ({
    first: first + i * pageSize,
    last: Math.min(last, first + (i + 1) * pageSize - 1),
  }));
}

/**
 * Folds all of a run but its last two pages, and the pages of the turns in `shown`. Given the numbers of turns of several
 * runs, it folds them alike, so that they can stand side by side.
 */
export function foldRows(lengths: number[], shown: number[]): Row[] {
  const ends = lengths.flatMap((turns) => [turns - pageSize, turns, turns + 1]);
  const starts = [...ends, ...shown].filter((turn) => turn > 0).map((turn) => pageOf(turn).first);
  const end = Math.max(...lengths) + 1;
  const rows: Row[] = [];
  let next = 1;
  for (const start of [...new Set(starts)].filter((start) => start <= end).sort((a, b) => a - b)) {
    if (start > next) {
      rows.push({ first: next, last: start - 1, folded: true });
    }
    for (next = start; next < start + pageSize && next <= end; next++) {
      rows.push({ first: next, last: next, folded: false });
    }
  }
  return rows;
}

/** Keeps track of which turns a person has unfolded. The page of `marked` is shown too. */
export function useFolding(lengths: number[], marked?: number): Folding {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const unfold = useCallback((turn: number) => {
    const { first } = pageOf(turn);
    setUnfolded((last) => (last.includes(first) ? last : [...last, first]));
  }, []);
  return { rows: foldRows(lengths, marked ? [...unfolded, marked] : unfolded), unfold };
}
