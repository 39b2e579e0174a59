import { hashKey, queryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { api, body, cursorPaging, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import type { operations } from "@/api/schema";
import { useProject } from "@/session/access";

export type Check = Schemas["SuiteCheck"];
export type Result = Schemas["SuiteResult"];
export type Variant = Schemas["SuiteVariantResult"];
export type Comparison = Schemas["StatsComparison"];
export type Try = Schemas["SuiteTry"];

const pollInterval = 1_000;

export const hasEnded = ({ status }: Check) => status !== "running";

/** A paused check has the status "running" too, but moves only once a person acts. */
export const isUnderWay = (check: Check) => !hasEnded(check) && !check.paused_by;

/** Asks often while a check is at work, and seldom while someone else may resume it. */
function intervalFor(checks: Check[]): number | false {
  if (checks.some(({ busy }) => busy)) {
    return pollInterval;
  }
  return !checks.every(hasEnded) && 5 * pollInterval;
}

/** Lists checks, newest first, and follows those that have not ended. */
export function checksQuery(
  project: string,
  filter: { suite: string; prompt?: string; version?: number; limit?: number },
) {
  const query = { project, ...filter };
  return queryOptions({
    queryKey: ["suite-checks", query],
    queryFn: async () => (await body(api.GET("/api/v1/suite-checks", { params: { query } }))).items,
    refetchInterval: ({ state }) => intervalFor(state.data ?? []),
    staleTime: 0,
    gcTime: 0, // an earlier verdict must not stand in for the latest
  });
}

export function checkQuery(project: string, id: string) {
  return queryOptions({
    queryKey: ["suite-checks", project, id],
    queryFn: () => body(api.GET("/api/v1/suite-checks/{id}", { params: { path: { id }, query: { project } } })),
    refetchInterval: ({ state }) => intervalFor(state.data ? [state.data] : []),
  });
}

export type ResultFilter = Omit<
  NonNullable<operations["listSuiteResults"]["parameters"]["query"]>,
  "project" | "cursor"
>;

/**
 * Follows a check's judged cases, and fetches them once more whenever it comes to a stop. It does not look for more
 * while it has the `expected` number.
 */
export function useResults(check: Check, filter: ResultFilter, expected?: number) {
  const project = useProject();
  const path = { id: check.id };
  return useInfiniteQuery({
    queryKey: ["suite-results", project, check.id, filter, check.busy || check.updated_at],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/suite-checks/{id}/results", { params: { path, query: { project, ...filter, cursor } } })),
    ...cursorPaging,
    // The cases of another filter must not stand in, as they would be shown under the wrong heading.
    placeholderData: (last, query) => (hashKey([query?.queryKey[3]]) === hashKey([filter]) ? last : undefined),
    // A list that is not full makes the server read all tries, so that of a large check is asked for less often.
    refetchInterval({ state }) {
      const pages = state.data?.pages ?? [];
      const mayChange = !pages.at(-1)?.next_cursor && pages.flatMap(({ items }) => items).length !== expected;
      return check.busy && mayChange && pollInterval * Math.max(2, check.total / 10_000);
    },
  });
}

/** Fetches the first of a check's judged cases that a filter leaves, or null. */
export function firstResultQuery(project: string, id: string, filter: ResultFilter) {
  const params = { path: { id }, query: { project, ...filter, limit: 1 } };
  return queryOptions({
    queryKey: ["suite-result", params],
    queryFn: async () => (await body(api.GET("/api/v1/suite-checks/{id}/results", { params }))).items[0] ?? null,
  });
}

export function retryCheck(project: string, id: string) {
  return api.POST("/api/v1/suite-checks/{id}/retry", { params: { path: { id }, query: { project } } });
}

export function startCheck(project: string, request: Schemas["SuiteRequest"]): Promise<Check> {
  return body(exactAPI.POST("/api/v1/suite-checks", { params: { query: { project } }, body: request }));
}
