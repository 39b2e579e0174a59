import { keepPreviousData, queryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/api/client";
import { useProject } from "@/session/access";

export type Check = Schemas["SuiteCheck"];
export type Result = Schemas["SuiteResult"];
export type Try = Schemas["SuiteTry"];

const pollInterval = 1_000;

const isRunning = (check?: Check) => check?.status === "running";

/** Lists checks, newest first, and follows those that are running. */
export function checksQuery(
  project: string,
  filter: { suite: string; prompt?: string; version?: number; limit?: number },
) {
  const query = { project, ...filter };
  return queryOptions({
    queryKey: ["suite-checks", query],
    queryFn: async () => (await body(api.GET("/api/v1/suite-checks", { params: { query } }))).items,
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? pollInterval : false),
    staleTime: 0,
    gcTime: 0, // an earlier verdict must not stand in for the latest
  });
}

export function checkQuery(project: string, id: string) {
  return queryOptions({
    queryKey: ["suite-checks", project, id],
    queryFn: () => body(api.GET("/api/v1/suite-checks/{id}", { params: { path: { id }, query: { project } } })),
    refetchInterval: ({ state }) => (isRunning(state.data) ? pollInterval : false),
  });
}

/** Follows a check's judged cases, and fetches them once more when it has ended. */
export function useResults(check: Check, filter: { failed: boolean; limit: number }) {
  const project = useProject();
  const path = { id: check.id };
  return useInfiniteQuery({
    queryKey: ["suite-results", project, check.id, check.status, filter],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/suite-checks/{id}/results", { params: { path, query: { project, ...filter, cursor } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor || undefined,
    placeholderData: keepPreviousData,
    refetchInterval: isRunning(check) && 2 * pollInterval,
  });
}

export function startCheck(project: string, request: Schemas["SuiteRequest"]): Promise<Check> {
  return body(api.POST("/api/v1/suite-checks", { params: { query: { project } }, body: request }));
}
