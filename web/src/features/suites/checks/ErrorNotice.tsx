import { RotateCcw } from "lucide-react";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { toastError } from "@/components/Toast";
import { checkKind } from "@/domain/batches/kind";
import { type Check, retryCheck, useResults, type Variant } from "@/domain/suites/checks/queries";
import { useAccess } from "@/session/access";
import { PartLink } from "./PartLink";

/** Says that some tries have had an error, what the first was, and that this is no verdict. */
export function ErrorNotice({ check }: { check: Check }) {
  const { project, canEdit } = useAccess();
  const retry = useChange(["suite-checks"], () => retryCheck(project, check.id));
  const affected = check.variants.find(({ error_cases }) => error_cases > 0);
  const action = canEdit && check.status !== "cancelled" && (
    <Button
      size="sm"
      icon={RotateCcw}
      busy={retry.isPending}
      onClick={() => retry.mutate(undefined, { onError: toastError })}
    >
      Retry
    </Button>
  );
  return (
    <Notice tone="warning" title={`${checkKind.items(check.counts.failed)} had an error`} action={action}>
      <p>
        An error says nothing of the prompt, and is in no rate. The other tries may not be typical of all, so trust the
        figures only after a retry.
      </p>
      {affected ? <FirstError check={check} variant={affected} /> : <p>No case's verdict depends on one so far.</p>}
    </Notice>
  );
}

function FirstError({ check, variant }: { check: Check; variant: Variant }) {
  const [first] =
    useResults(check, { variant: variant.name, status: "error", limit: 1 }, 1).data?.pages[0]?.items ?? [];
  const message = first?.tries.find(({ status }) => status === "error")?.divergences[0]?.message;
  return (
    <p>
      <PartLink to="cases" choices={{ variant: variant.name, show: "error" }}>
        {count(variant.error_cases, "case")} {check.variants.length > 1 && `of ${variant.name} `}without a verdict
      </PartLink>
      {message && `, such as “${first?.name}”: ${message}`}
    </p>
  );
}
