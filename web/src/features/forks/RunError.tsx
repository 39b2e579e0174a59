import { Archive } from "lucide-react";
import { hasStatus } from "@/api/problem";
import { Empty, ErrorState } from "@/components/States";

/** Says why a run could not be loaded. A check outlasts its runs, so the run of a try may rightly be gone. */
export function RunError({ error, isTry }: { error: Error; isTry: boolean }) {
  return isTry && hasStatus(error, 404) ? (
    <Empty icon={Archive} title="A run of this case is no longer kept">
      Retention has removed it. The check keeps its verdict. Run the suite again to get a new run.
    </Empty>
  ) : (
    <ErrorState error={error} />
  );
}
