import { type Entry, isTurn, type RunSummary, type Turn } from "@/domain/runs/transcript";
import type { Try } from "@/domain/suites/checks/queries";

type Divergence = Try["divergences"][number];

/** Reports whether a divergence is about calls that were not made, so that only a run that passed can place it. */
export function lacksCalls({ field, round }: Divergence): boolean {
  return !round && /^expect\.(calls|rounds|max_rounds)/.test(field);
}

/**
 * Returns the turn in which a try went wrong, by its first divergence. `passed` has the entries of a try of the same
 * case that passed, if there is one. It returns nothing if the turn at fault is one that the run could not take.
 */
export function turnAtFault(
  divergence: Divergence,
  { status, entries }: Pick<RunSummary, "status"> & { entries: Entry[] },
  passed: Entry[],
): number | undefined {
  const turns = entries.filter(isTurn);
  if (divergence.round) {
    return turns.find(({ calls }) => calls[0]?.round === divergence.round)?.number;
  }
  if (status === "failed") {
    return undefined;
  }
  const theirs = lacksCalls(divergence) ? passed.filter(isTurn) : [];
  const toolsOf = (turn?: Turn) => JSON.stringify(turn?.calls.map(({ name }) => name).sort());
  const parting = turns.find((turn, i) => i < theirs.length && toolsOf(turn) !== toolsOf(theirs[i]));
  return (parting ?? turns.at(-1))?.number;
}
