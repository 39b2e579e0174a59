import type { Transcript } from "@/domain/runs/transcript";
import { useRun } from "@/domain/runs/useRun";
import { tryWithRun } from "@/domain/suites/checks/tries";
import { lacksCalls, turnAtFault } from "./fault";
import { type CheckedCase, tryOf } from "./useCheckedCase";

/** Finds the turn in which a run went wrong, if it is a try that has failed. */
export function useFault(checked: CheckedCase | undefined, { summary, entries }: Transcript) {
  const divergence = checked && summary && tryOf(checked, summary.id)?.own.divergences[0];
  const tries = checked ? [...(checked.result.baseline?.tries ?? []), ...checked.result.tries] : [];
  const passedID = divergence && lacksCalls(divergence) ? tryWithRun(tries, "passed")?.run_id : undefined;
  const { transcript: passed, error } = useRun(passedID);
  return {
    isLoading: passedID !== undefined && !passed.summary && !error,
    turn: divergence && summary && turnAtFault(divergence, { ...summary, entries }, passed.entries),
  };
}
