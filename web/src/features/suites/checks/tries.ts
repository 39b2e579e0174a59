import type { Try } from "@/domain/suites/checks/queries";

type Group = [Try, ...Try[]];

/** Puts together the tries that diverged in the same way. Those that passed come last. */
export function groupTries(tries: Try[]): Group[] {
  const groups = new Map<string, Group>();
  for (const one of tries) {
    const key = JSON.stringify(one.divergences.map(({ call_id: _, ...divergence }) => divergence));
    groups.set(key, [...(groups.get(key) ?? []), one] as Group);
  }
  return [...groups.values()].sort(([a], [b]) => Number(a.passed) - Number(b.passed));
}
