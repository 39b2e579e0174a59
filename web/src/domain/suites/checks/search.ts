import { optionalText } from "@/session/routes";

const caseViews = ["failed", "error", "passed", "lost", "gained", "all"] as const;

export type CaseView = (typeof caseViews)[number];

/** The search parameters of a check's page. */
export type CheckSearch = {
  /** The variant whose gained and lost cases are shown. */
  compared?: string;
  /** The variant whose cases are listed. `show` and `tag` narrow that list. */
  variant?: string;
  show?: CaseView;
  tag?: string;
};

export function checkSearch(search: Record<string, unknown>): CheckSearch {
  return {
    compared: optionalText(search.compared),
    variant: optionalText(search.variant),
    show: caseViews.find((view) => view === search.show),
    tag: optionalText(search.tag),
  };
}
