import { queryOptions } from "@tanstack/react-query";
import { body, send } from "@/api/client";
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

/** Returns the address of all of a call's result, or of its error. */
export function resultURL(project: string, runID: string, callID: string): string {
  return runURL(project, runID, "calls", callID, "result");
}

/** Returns the address of the newest file of a name that a run was given, or has written. */
export function fileURL(project: string, runID: string, source: "given" | "written", name: string): string {
  return runURL(project, runID, source === "given" ? "input-files" : "files", name);
}

/** Returns the address of one of a run's routes. */
export function runURL(project: string, ...path: string[]): string {
  return `/api/v1/runs/${path.map(encodeURIComponent).join("/")}?${new URLSearchParams({ project })}`;
}

type Content = { text: string; blob: Blob };

/** Fetches a whole result or a file. It may be large, so it is fetched once, and kept only while it is shown. */
export function contentQuery<Form extends keyof Content>(url: string, form: Form) {
  return queryOptions({
    queryKey: ["content", url, form],
    queryFn: async ({ signal }) => (await (await send(new Request(url, { signal })))[form]()) as Content[Form],
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}
