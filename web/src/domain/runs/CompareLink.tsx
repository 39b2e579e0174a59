import { Link } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import { buttonClass } from "@/components/Button";
import type { CaseSearch } from "./caseSearch";

/** Leads to the comparison of two runs, given by their ids. */
export function CompareLink({ left, right, search }: { left: string; right: string; search?: CaseSearch }) {
  return (
    <Link
      to="/runs/$id/compare/$other"
      params={{ id: left, other: right }}
      search={search}
      className={buttonClass({ size: "sm" })}
    >
      <Columns2 aria-hidden />
      Compare
    </Link>
  );
}
