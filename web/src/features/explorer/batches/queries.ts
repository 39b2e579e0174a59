import { queryOptions } from "@tanstack/react-query";
import { allItems, api } from "@/api/client";
import { resultsKey } from "../queries";

export function batchesQuery(project: string, ref: string) {
  return queryOptions({
    queryKey: [...resultsKey, project, "batches", ref],
    queryFn: () =>
      allItems((page) =>
        api.GET("/api/v1/pipelines/{ref}/batches", { params: { path: { ref }, query: { project, ...page } } }),
      ),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.some(({ busy }) => busy) ? 1_000 : 5_000),
  });
}
