import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { allItems, api, body, cursorPaging, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

export type Change = Schemas["ChangelogChange"];
export type ToolImpact = Schemas["ImpactToolImpact"];

/** The endpoint or the project tool whose changes are shown. `of` is its path in the API, and starts its query keys. */
export type Source = { of: "endpoints" | "tools"; ref: string; project?: string };

export function changesQuery({ of, ref, project }: Source) {
  return queryOptions({
    queryKey: [of, ref, project, "changes"],
    queryFn: () =>
      allItems((page) =>
        api.GET(`/api/v1/${of}/{ref}/changes`, { params: { path: { ref }, query: { project, ...page } } }),
      ),
    staleTime: 0,
  });
}

/** Pages through the tools that one change has touched. */
export function reportQuery({ of, ref, project }: Source, change: string) {
  return infiniteQueryOptions({
    queryKey: [of, ref, project, "changes", change],
    queryFn: ({ pageParam: cursor }) =>
      body(
        exactAPI.GET(`/api/v1/${of}/{ref}/changes/{change}`, {
          params: { path: { ref, change }, query: { project, cursor, limit: 25 } },
        }),
      ),
    ...cursorPaging,
  });
}
