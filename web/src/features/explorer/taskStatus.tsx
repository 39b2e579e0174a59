import { Badge, StatusBadge, type Tone } from "@/components/Badge";
import type { Task } from "./queries";

export const taskStatuses: Record<Task["status"], { label: string; tone: Tone }> = {
  finished: { label: "Finished", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  quarantined: { label: "Quarantined", tone: "warning" },
  cancelled: { label: "Cancelled", tone: "neutral" },
  in_progress: { label: "In progress", tone: "accent" },
  pending: { label: "Pending", tone: "neutral" },
};

export const verdicts = { passed: { label: "Passed review" }, failed: { label: "Failed review" } };

export const flags: Record<Task["flags"][number], { label: string }> = {
  tool_error: { label: "Tool error" },
  round_limit: { label: "Round limit" },
  budget: { label: "Run budget" },
  max_tokens: { label: "Token limit" },
  stale: { label: "Stale" },
  regenerate_failed: { label: "Not redone" },
};

export function TaskStatus({ task }: { task: Task }) {
  switch (task.waiting_for) {
    case "owner":
      return <StatusBadge tone="warning" label="In the inbox" />;
    case "person":
      return (
        <Badge dot tone="accent">
          In the queue
        </Badge>
      );
    default:
      return <StatusBadge {...taskStatuses[task.status]} />;
  }
}

export function Flags({ task }: { task: Task }) {
  return task.flags.map((flag) => (
    <Badge key={flag} tone="warning">
      {flags[flag].label}
    </Badge>
  ));
}

export function Verdict({ passed }: { passed: boolean }) {
  return <Badge tone={passed ? "success" : "danger"}>{passed ? "Passed" : "Failed"}</Badge>;
}
