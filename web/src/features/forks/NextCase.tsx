import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArrowRight } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { firstResultQuery } from "@/domain/suites/checks/queries";
import { triesToCompare } from "@/domain/suites/checks/tries";
import { useProject } from "@/session/access";
import type { CheckedCase } from "./useCheckedCase";

/** Leads from the comparison of a lost or a gained case to that of the next one, if there is any. */
export function NextCase({ after: { check, variant, result, search } }: { after: CheckedCase }) {
  const { change, position } = result;
  const query = firstResultQuery(useProject(), check.id, { variant, change, from: position + 1 });
  // To look for a case that is not there, the server would read all the check's tries.
  const against = check.variants.find(({ name }) => name === variant)?.against_baseline;
  const hasOthers = change !== undefined && (against?.[change] ?? 0) > 1;
  const { data: next } = useQuery({ ...query, enabled: hasOthers });
  const pair = hasOthers && next && triesToCompare(next);
  return (
    pair && (
      <Link
        to="/runs/$id/compare/$other"
        params={{ id: pair[0].run_id, other: pair[1].run_id }}
        search={{ ...search, case: next.position }}
        className={buttonClass()}
      >
        Next {change} case
        <ArrowRight aria-hidden />
      </Link>
    )
  );
}
