import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { useProject } from "@/session/access";

/** The start of the key of every query of the inbox. Whatever answers a call invalidates it. */
export const inboxKey = ["inbox"];

/** Counts a project's waiting calls, grouped by tool, endpoint and batch. */
export function summaryQuery(project: string) {
  return queryOptions({
    queryKey: [...inboxKey, project, "summary"],
    queryFn: () => body(api.GET("/api/v1/inbox/summary", { params: { query: { project } } })),
    refetchInterval: 5_000,
  });
}

/** Counts the calls that wait in each project that the person can view. */
export function useWaitingCalls() {
  const current = useProject();
  const { data } = useQuery({
    queryKey: [...inboxKey, "projects"],
    queryFn: () => body(api.GET("/api/v1/inbox/projects")),
    refetchInterval: 5_000,
  });
  const counts = data?.items ?? [];
  return {
    callsIn: (name: string) => counts.find(({ project }) => project === name)?.calls ?? 0,
    elsewhere: counts.filter(({ project }) => project !== current),
  };
}
