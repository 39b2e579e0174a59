import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { StatusBadge, type StatusLook } from "@/components/Badge";
import { runStatuses } from "@/domain/runs/status";
import type { Check, Comparison, Try } from "./queries";
import { type Standing, standingOf } from "./standing";

export const caseStatuses: Record<Try["status"], StatusLook> = {
  passed: { label: "Passed", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  error: { label: "Error", tone: "warning" }, // it says nothing of the prompt, so it has not the colour of a failure
};

export const verdicts: Record<Comparison["verdict"], StatusLook> = {
  better: { label: "Better", tone: "success" },
  worse: { label: "Worse", tone: "danger" },
  unclear: { label: "Unclear", tone: "neutral" },
};

const standings: Record<Standing, StatusLook> = {
  ...runStatuses,
  ...caseStatuses,
  ...verdicts,
  errors: { ...caseStatuses.error, label: "Errors" },
  paused: { label: "Paused", tone: "warning" },
};

export function CheckBadge({ check }: { check: Check }) {
  return <StatusBadge {...standings[standingOf(check)]} />;
}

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
