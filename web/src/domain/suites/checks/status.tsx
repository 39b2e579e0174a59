import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/Badge";
import { runStatuses } from "@/domain/runs/status";
import type { Check } from "./queries";

const looks = {
  ...runStatuses,
  passed: { label: "Passed", tone: "success" },
  paused: { label: "Paused", tone: "warning" },
} as const;

export function CheckBadge({ check }: { check: Pick<Check, "status"> & Partial<Check> }) {
  return <StatusBadge {...looks[check.paused_by ? "paused" : check.status]} />;
}

type LinkProps = { check: Check; className?: string; target?: "_blank"; children: ReactNode };

export function CheckLink({ check, ...rest }: LinkProps) {
  return <Link to="/suites/$name/checks/$id" params={{ name: check.suite, id: check.id }} {...rest} />;
}
