import { Link } from "@tanstack/react-router";
import { Columns2 } from "lucide-react";
import { buttonClass } from "@/components/Button";

/** Leads to the comparison of two runs, given by their ids. */
export function CompareLink({ left, right }: { left: string; right: string }) {
  return (
    <Link to="/runs/$id/compare/$other" params={{ id: left, other: right }} className={buttonClass({ size: "sm" })}>
      <Columns2 aria-hidden />
      Compare
    </Link>
  );
}
