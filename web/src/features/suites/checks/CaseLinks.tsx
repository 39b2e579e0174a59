import { CompareLink } from "@/domain/runs/CompareLink";
import { ForkLink } from "@/domain/runs/ForkLink";
import type { Check, Result, Variant } from "@/domain/suites/checks/queries";
import { triesToCompare, tryWithRun } from "@/domain/suites/checks/tries";
import styles from "./Check.module.css";

type Props = { check: Check; variant: Variant; result: Result; forks?: boolean };

/** Leads from a case to two of its runs side by side, and to a fork of one that failed, if it has such runs. */
export function CaseLinks({ check, variant, result, forks = true }: Props) {
  const search = { check: check.id, variant: variant.name, case: result.position };
  const pair = triesToCompare(result);
  const failed = forks && tryWithRun(result.tries, "failed");
  return (
    <div className={styles.links}>
      {pair && <CompareLink left={pair[0].run_id} right={pair[1].run_id} search={search} />}
      {failed && <ForkLink runID={failed.run_id} size="sm" search={search} />}
    </div>
  );
}
