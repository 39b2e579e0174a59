import { Notice } from "@/components/Notice";
import { CompareLink } from "@/domain/runs/CompareLink";
import type { RunSummary } from "@/domain/runs/transcript";
import { useComparison, verdict } from "./comparison";

/** Says where a run first differs from another, and leads to the two side by side. */
export function Verdict({ left, right }: { left: RunSummary; right: RunSummary }) {
  const { data, error } = useComparison(left, right);
  return (
    <Notice tone={data?.first_difference && "accent"} action={<CompareLink left={left.id} right={right.id} />}>
      {error?.message ?? (data ? verdict(data) : "Comparing…")}
    </Notice>
  );
}
