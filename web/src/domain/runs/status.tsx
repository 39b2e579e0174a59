import type { StatusLook } from "@/components/Badge";
import { Badge, StatusBadge } from "@/components/Badge";
import type { Call, RunSummary } from "./transcript";

export const runStatuses: Record<RunSummary["status"], StatusLook> = {
  queued: { label: "Queued", tone: "neutral" },
  running: { label: "Running", tone: "accent" },
  waiting: { label: "Waiting", tone: "warning" },
  completed: { label: "Completed", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

export const callStatuses: Record<Call["status"], StatusLook> = {
  pending: { label: "Pending", tone: "neutral" },
  running: { label: "Running", tone: "accent" },
  needs_response: { label: "Needs response", tone: "warning" },
  needs_approval: { label: "Needs approval", tone: "warning" },
  needs_login: { label: "Needs sign-in", tone: "warning" },
  outcome_unknown: { label: "Outcome unknown", tone: "warning" },
  ok: { label: "OK", tone: "success" },
  invalid: { label: "Invalid", tone: "danger" },
  error: { label: "Error", tone: "danger" },
  denied: { label: "Denied", tone: "neutral" },
  handed_over: { label: "Handed over", tone: "neutral" },
};

/** Returns how a run's status is shown. That of a toolset is completed whatever came of its call, so a bad end is named. */
export function runLook({ status, call_status }: RunSummary): StatusLook {
  const endedBadly = status === "completed" && call_status !== undefined && call_status !== "ok";
  return endedBadly ? callStatuses[call_status] : runStatuses[status];
}

/**
 * Returns how a call's status is shown in its run. Only a served run has a client to hand calls over to. In any other,
 * a check has stopped at them.
 */
export function callLook({ status, simulated }: Call, served = false): StatusLook {
  if (status === "handed_over" && !served) {
    return { label: "Checked, not made", tone: "neutral" };
  }
  if (status === "needs_response" && simulated) {
    return { label: "Awaits simulator", tone: "neutral" };
  }
  return callStatuses[status];
}

/** The parts that a run can play for another. */
export const sideRuns: Record<NonNullable<RunSummary["side_run"]>, { label: string }> = {
  judge: { label: "Judge" },
  simulator: { label: "Simulator" },
  user: { label: "Simulated user" },
};

export function ServedBadge({ served }: Pick<RunSummary, "served">) {
  return served && <Badge title="A client asked for it through OpenAI's or Anthropic's API.">Served</Badge>;
}

export function ToolsetBadge({ toolset }: Pick<RunSummary, "toolset">) {
  return toolset && <Badge title="An MCP client called one tool of this toolset.">Toolset</Badge>;
}

/** Marks the scripted demo model wherever a model is named, so that nobody takes it for a real one. */
export function DemoBadge({ model }: { model: string }) {
  return (
    model.startsWith("demo/") && (
      <Badge tone="warning" title="demo is a scripted stand-in for trying Toolroom.">
        Not an LLM
      </Badge>
    )
  );
}

/** The status of the run that a pane shows, in a region that screen readers announce. It is empty until there is a run. */
export function LiveRunStatus({ summary }: { summary?: RunSummary }) {
  return (
    <span role="status" aria-label="Run status">
      {summary && <StatusBadge {...runStatuses[summary.status]} />}
    </span>
  );
}

/** The choice of what answers a run's calls: a recording, or the tools themselves. */
export const toolModes = [
  { value: "recorded", label: "Recorded" },
  { value: "live", label: "Live" },
] as const;
