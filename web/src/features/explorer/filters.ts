import type { Schemas } from "@/api/client";
import { type Period, readPeriod } from "@/components/filters/periods";
import { optionalText } from "@/session/routes";

const taskStatuses = ["pending", "in_progress", "finished", "failed", "cancelled", "quarantined"] as const;
const flags = ["tool_error", "round_limit", "budget", "max_tokens", "stale", "regenerate_failed"] as const;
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
export type TaskFilter = Omit<Schemas["PipelineTaskFilter"], "ids"> & FieldVersions;

/** The versions that have generated LLM fields, such as `answer_version`. */
type FieldVersions = { [name: `${string}_version`]: number | undefined };

function readVersion(value: unknown): number | undefined {
  const version = Number(value);
  return Number.isInteger(version) && version > 0 ? version : undefined;
}

export function readFieldVersions(search: Record<string, unknown>): FieldVersions {
  const versions = Object.entries(search).map(([name, value]) => [name, readVersion(value)] as const);
  return Object.fromEntries(versions.filter(([name, version]) => name.endsWith("_version") && version));
}

/** Reads a filter from a URL's search parameters. It drops any value that the server would refuse. */
export function readTaskFilter(search: Record<string, unknown>): TaskFilter {
  return {
    search: optionalText(search.search),
    status: taskStatuses.find((status) => status === search.status),
    batch: optionalText(search.batch),
    node: optionalText(search.node),
    flag: flags.find((flag) => flag === search.flag),
    review: verdicts.find((verdict) => verdict === search.review),
    version: readVersion(search.version),
    ...readFieldVersions(search),
  };
}

/** What narrows the tool calls. It lives in the URL. */
export type CallFilter = {
  within?: Period;
  status?: Schemas["RunCall"]["status"];
  search?: string;
  tool?: string;
  endpoint?: string;
  toolset?: string;
  session?: string;
  run?: string;
};

export function readCallFilter(search: Record<string, unknown>): CallFilter {
  return {
    status: callStatuses.find((status) => status === search.status),
    search: optionalText(search.search),
    tool: optionalText(search.tool),
    endpoint: optionalText(search.endpoint),
    toolset: optionalText(search.toolset),
    session: optionalText(search.session),
    run: optionalText(search.run),
    within: readPeriod(search.within),
  };
}

/** Reports whether a filter leaves anything out. */
export function isNarrowed(filter: TaskFilter | CallFilter): boolean {
  return Object.values(filter).some(Boolean);
}
