import { optionalText } from "@/session/routes";

/** The search parameters that tell a comparison or a fork which case its runs are tries of. `case` is a position. */
export type CaseSearch = { check?: string; variant?: string; case?: number };

export function caseSearch(search: Record<string, unknown>): CaseSearch {
  return {
    check: optionalText(search.check),
    variant: optionalText(search.variant),
    case: Number(search.case) || undefined,
  };
}
