import { optionalText } from "@/session/routes";
import type { Summary } from "./transcript";

const statuses = ["queued", "running", "waiting", "completed", "failed", "cancelled"] as const;

const periodHours = { hour: 1, day: 24, week: 7 * 24, month: 30 * 24 };

/** What narrows the list of runs. It lives in the URL. */
export type Filter = { status?: Summary["status"]; prompt?: string; model?: string; within?: keyof typeof periodHours };

/** Gives the time at which a period that ends now began. */
export function startOf(within: Filter["within"]): string | undefined {
  return within && new Date(Date.now() - periodHours[within] * 3_600_000).toISOString();
}

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    status: statuses.find((status) => status === search.status),
    prompt: optionalText(search.prompt),
    model: optionalText(search.model),
    within: Object.hasOwn(periodHours, String(search.within)) ? (search.within as Filter["within"]) : undefined,
  };
}
