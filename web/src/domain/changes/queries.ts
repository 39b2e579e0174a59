import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { allItems, api, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

export type Change = Schemas["ChangelogChange"];
export type ToolImpact = Schemas["ImpactToolImpact"];

/** Whose tools have changed. `of` is also the key above its queries. */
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

export function reportQuery({ of, ref, project }: Source, change: string) {
  return infiniteQueryOptions({
    queryKey: [of, ref, project, "changes", change],
    queryFn: ({ pageParam: cursor }) =>
      body(
        exactAPI.GET(`/api/v1/${of}/{ref}/changes/{change}`, {
          params: { path: { ref, change }, query: { project, cursor, limit: 25 } },
        }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor || undefined,
  });
}
