import { type Period, readPeriod } from "@/components/filters/periods";
import type { RunSummary } from "@/domain/runs/transcript";
import { optionalText } from "@/session/routes";

const statuses = ["queued", "running", "waiting", "completed", "failed", "cancelled"] as const;

const sides = ["any", "judge", "simulator", "user"] as const;

/** What narrows the list of runs. It lives in the URL. Side runs are left out unless one of the last two asks for them. */
export type Filter = {
  status?: RunSummary["status"];
  prompt?: string;
  model?: string;
  within?: Period;
  side_run?: (typeof sides)[number];
  of_run?: string;
};

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    status: statuses.find((status) => status === search.status),
    prompt: optionalText(search.prompt),
    model: optionalText(search.model),
    within: readPeriod(search.within),
    side_run: sides.find((side) => side === search.side_run),
    of_run: optionalText(search.of_run),
  };
}
