import type { ResultFilter, Variant } from "@/domain/suites/checks/queries";
import type { CaseView } from "@/domain/suites/checks/search";

type View = { label: string; filter: ResultFilter; size: (variant: Variant) => number };

/** The ways to narrow a variant's cases. `size` says how many each leaves, without any tag. */
export const views: Record<CaseView, View> = {
  failed: { label: "Failed", filter: { status: "failed" }, size: (v) => v.failed_cases },
  error: { label: "Errors", filter: { status: "error" }, size: (v) => v.error_cases },
  passed: { label: "Passed", filter: { status: "passed" }, size: (v) => v.passed_cases },
  lost: { label: "Lost", filter: { change: "lost" }, size: (v) => v.against_baseline?.lost ?? 0 },
  gained: { label: "Gained", filter: { change: "gained" }, size: (v) => v.against_baseline?.gained ?? 0 },
  all: { label: "All", filter: {}, size: (v) => v.failed_cases + v.error_cases + v.passed_cases },
};

/** Lists the views that have any of a variant's cases. If all its cases have passed, there is no view of just those. */
export function viewsOf(variant: Variant): CaseView[] {
  const isOffered = (view: CaseView) => {
    const size = views[view].size(variant);
    return view === "all" || (size > 0 && (view !== "passed" || size < views.all.size(variant)));
  };
  return (Object.keys(views) as CaseView[]).filter(isOffered);
}

/** Returns the view that was asked for, if it has any case. The default is what most needs a look. */
export function chooseView(variant: Variant, asked?: CaseView): CaseView {
  const offered = viewsOf(variant);
  const wanted: CaseView[] = asked ? [asked] : ["failed", "error"];
  return wanted.find((view) => offered.includes(view)) ?? "all";
}

/** Returns the variant of a name, among those beside the baseline. The default is the first with a clear verdict. */
export function chooseCompared(others: Variant[], name?: string): Variant | undefined {
  const withVerdict = (verdict: string) => others.find((variant) => variant.against_baseline?.verdict === verdict);
  return others.find((variant) => variant.name === name) ?? withVerdict("worse") ?? withVerdict("better") ?? others[0];
}
