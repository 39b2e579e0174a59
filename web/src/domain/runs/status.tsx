import type { StatusLook } from "@/components/Badge";
import { Badge } from "@/components/Badge";
import type { Call, Summary } from "./transcript";

export const runStatuses: Record<Summary["status"], StatusLook> = {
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

export function ServedBadge({ served }: Pick<Summary, "served">) {
  return served && <Badge title="An OpenAI client called the prompt as a model.">Served</Badge>;
}

/** Marks the stand-in wherever a model is named. */
export function DemoBadge({ model }: { model: string }) {
  return (
    model.startsWith("demo/") && (
      <Badge tone="warning" title="demo is a scripted stand-in for trying Toolroom.">
        Not an LLM
      </Badge>
    )
  );
}
