import type { Schemas } from "@/api/client";
import { optionalText } from "@/shell/routes";
import { type Filter as RunFilter, readFilter as readRunFilter } from "../runs/filter";

const taskStatuses = ["pending", "in_progress", "finished", "failed", "cancelled", "quarantined"] as const;
const flags = ["tool_error", "round_limit", "max_tokens"] as const;
const verdicts = ["passed", "failed"] as const;
const callStatuses = [
  "pending",
  "running",
  "needs_response",
  "needs_approval",
  "needs_login",
  "outcome_unknown",
  "ok",
  "invalid",
  "error",
  "denied",
  "handed_over",
] as const;

/** What narrows a pipeline's tasks. It lives in the URL. */
export type TaskFilter = Omit<Schemas["PipelineTaskFilter"], "ids">;

export function readTaskFilter(search: Record<string, unknown>): TaskFilter {
  const version = Number(search.version);
  return {
    search: optionalText(search.search),
    status: taskStatuses.find((status) => status === search.status),
    batch: optionalText(search.batch),
    node: optionalText(search.node),
    flag: flags.find((flag) => flag === search.flag),
    review: verdicts.find((verdict) => verdict === search.review),
    version: Number.isInteger(version) && version > 0 ? version : undefined,
  };
}

/** What narrows the tool calls. It lives in the URL. */
export type CallFilter = Pick<RunFilter, "within"> & {
  status?: Schemas["RunCall"]["status"];
  tool?: string;
  endpoint?: string;
  run?: string;
};

export function readCallFilter(search: Record<string, unknown>): CallFilter {
  return {
    status: callStatuses.find((status) => status === search.status),
    tool: optionalText(search.tool),
    endpoint: optionalText(search.endpoint),
    run: optionalText(search.run),
    within: readRunFilter(search).within,
  };
}

export function isNarrowed(filter: TaskFilter | CallFilter): boolean {
  return Object.values(filter).some(Boolean);
}
