import type { Result, Try } from "./queries";

type Group = [Try, ...Try[]];

const order: Try["status"][] = ["failed", "error", "passed"];

/** Puts together the tries that ended in the same way. Those that failed come first, and those that passed last. */
export function groupTries(tries: Try[]): Group[] {
  const groups = new Map<string, Group>();
  for (const one of tries) {
    const key = JSON.stringify([one.status, one.divergences.map(({ call_id: _, ...divergence }) => divergence)]);
    groups.set(key, [...(groups.get(key) ?? []), one] as Group);
  }
  return [...groups.values()].sort(([a], [b]) => order.indexOf(a.status) - order.indexOf(b.status));
}

/** Returns the first try that has a run and a status, with an earlier status preferred to a later one. */
export function tryWithRun(tries: Try[], ...statuses: Try["status"][]): Try | undefined {
  return statuses.flatMap((status) => tries.filter((one) => one.status === status && one.run_id))[0];
}

/**
 * Chooses the two tries that best show what has changed on a case: the baseline's and the variant's, and if possible
 * one that passed and one that failed. A baseline has such a pair only if its own tries disagree.
 */
export function triesToCompare({ tries, baseline, change }: Result): [Try, Try] | undefined {
  const pair = (left?: Try, right?: Try): [Try, Try] | undefined => left && right && [left, right];
  if (!baseline) {
    return pair(tryWithRun(tries, "passed"), tryWithRun(tries, "failed"));
  }
  if (change === "gained") {
    return pair(tryWithRun(baseline.tries, "failed"), tryWithRun(tries, "passed"));
  }
  return pair(tryWithRun(baseline.tries, "passed", "failed"), tryWithRun(tries, "failed", "passed"));
}
