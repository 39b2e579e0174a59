import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { StatusBadge, type StatusLook } from "@/components/Badge";
import { runStatuses } from "@/domain/runs/status";
import type { Check, Comparison, Try } from "./queries";

const looks = {
  ...runStatuses,
  passed: { label: "Passed", tone: "success" },
  paused: { label: "Paused", tone: "warning" },
} as const;

/** An error says nothing of the prompt, so it never has the colour of a failure. */
const failures: Record<NonNullable<Check["failed_by"]>, StatusLook> = {
  cases: { label: "Failed", tone: "danger" },
  worse: { label: "Worse", tone: "danger" },
  errors: { label: "Errors", tone: "warning" },
};

/** Where a check stands. One that has failed says by what: its baseline's cases, a worse variant, or only errors. */
export function CheckBadge({ check }: { check: Pick<Check, "status"> & Partial<Check> }) {
  const { status, paused_by, failed_by = "cases" } = check;
  return <StatusBadge {...(status === "failed" ? failures[failed_by] : looks[paused_by ? "paused" : status])} />;
}

export const caseStatuses: Record<Try["status"], StatusLook> = {
  passed: looks.passed,
  failed: failures.cases,
  error: { label: "Error", tone: "warning" },
};

export const verdicts: Record<Comparison["verdict"], StatusLook> = {
  better: { label: "Better", tone: "success" },
  worse: failures.worse,
  unclear: { label: "Unclear", tone: "neutral" },
};

/** How a variant stands against its baseline. */
export function VerdictBadge({ verdict }: Pick<Comparison, "verdict">) {
  return <StatusBadge {...verdicts[verdict]} />;
}

type LinkProps = {
  check: Check;
  className?: string;
  target?: "_blank";
  search?: { variant?: string; compared?: string };
  children: ReactNode;
};

export function CheckLink({ check, ...rest }: LinkProps) {
  return <Link to="/suites/$name/checks/$id" params={{ name: check.suite, id: check.id }} {...rest} />;
}
