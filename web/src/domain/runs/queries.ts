import { queryOptions } from "@tanstack/react-query";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

/** Fetches the prompt document and the variables that a run was started with. They never change. */
export function originQuery(project: string, id: string) {
  return queryOptions({
    queryKey: ["run", project, id, "origin"],
    queryFn: () => body(exactAPI.GET("/api/v1/runs/{id}/origin", { params: { path: { id }, query: { project } } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Fetches the body that the provider gets for one turn. It may be large, so it is not cached. */
export function providerRequestQuery(project: string, id: string, turn: number) {
  return queryOptions({
    queryKey: ["run", project, id, "request", turn],
    queryFn: () =>
      body(
        exactAPI.GET("/api/v1/runs/{id}/turns/{turn}/request", { params: { path: { id, turn }, query: { project } } }),
      ),
    gcTime: 0,
  });
}
