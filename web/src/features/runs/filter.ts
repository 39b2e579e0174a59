import { type Period, readPeriod } from "@/components/filters/periods";
import type { RunSummary } from "@/domain/runs/transcript";
import { optionalText } from "@/session/routes";

const statuses = ["queued", "running", "waiting", "completed", "failed", "cancelled"] as const;

/** What narrows the list of runs. It lives in the URL. */
export type Filter = { status?: RunSummary["status"]; prompt?: string; model?: string; within?: Period };

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    status: statuses.find((status) => status === search.status),
    prompt: optionalText(search.prompt),
    model: optionalText(search.model),
    within: readPeriod(search.within),
  };
}
