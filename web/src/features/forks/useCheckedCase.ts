import { useQuery } from "@tanstack/react-query";
import type { CaseSearch } from "@/domain/runs/caseSearch";
import { type Check, checkQuery, firstResultQuery, type Result } from "@/domain/suites/checks/queries";
import { useProject } from "@/session/access";

/** One variant's result on one of a check's cases. */
export type CheckedCase = { check: Check; variant: string; result: Result; search: CaseSearch };

/**
 * Loads the case that a page's runs are tries of, if its URL names one. Runs can be shown without it, so `found` is
 * simply absent if the check is gone, or if the case is being retried.
 */
export function useCheckedCase({ check: id = "", variant = "", case: position = 0 }: CaseSearch) {
  const project = useProject();
  const enabled = id !== "" && variant !== "" && position > 0;
  const check = useQuery({ ...checkQuery(project, id), enabled, refetchInterval: false });
  const result = useQuery({ ...firstResultQuery(project, id, { variant, from: position }), enabled });
  const search = { check: id, variant, case: position };
  const found: CheckedCase | undefined =
    check.data && result.data?.position === position
      ? { check: check.data, variant, result: result.data, search }
      : undefined;
  return { found, isLoading: check.isLoading || result.isLoading };
}

/** Finds the try that a run is, with the name of its variant and all that variant's tries of the case. */
export function tryOf({ check, variant, result }: CheckedCase, runID: string) {
  const sides = [
    { variant, tries: result.tries },
    { variant: check.variants[0]?.name ?? "", tries: result.baseline?.tries ?? [] },
  ];
  return sides.flatMap((side) =>
    side.tries.filter(({ run_id }) => run_id === runID).map((own) => ({ ...side, own })),
  )[0];
}
