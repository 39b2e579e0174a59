import { queryOptions } from "@tanstack/react-query";
import { api, body } from "@/api/client";

/** The key above the inbox's list and its count. */
export const inboxKey = ["inbox"];

export function summaryQuery(project: string) {
  return queryOptions({
    queryKey: [...inboxKey, project, "summary"],
    queryFn: () => body(api.GET("/api/v1/inbox/summary", { params: { query: { project } } })),
    refetchInterval: 5_000,
  });
}
