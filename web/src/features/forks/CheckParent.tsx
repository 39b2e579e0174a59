import { Link } from "@tanstack/react-router";
import type { CheckedCase } from "./useCheckedCase";

/** Leads back to the part of a check's page that lists a case. */
export function CheckParent({ of: { check, variant, result } }: { of: CheckedCase }) {
  return (
    <Link
      to="/suites/$name/checks/$id"
      params={{ name: check.suite, id: check.id }}
      search={result.change ? { compared: variant } : { variant }}
      hash={result.change ? "changes" : "cases"}
      className="truncate"
    >
      Check of {check.suite}
    </Link>
  );
}
