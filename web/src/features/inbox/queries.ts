import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { body, cursorPaging, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { hasStatus } from "@/api/problem";
import { inboxKey } from "@/domain/runs/inbox";
import type { Filter } from "./filter";

export type OpenCall = Schemas["RunOpenCall"];
export type Detail = Schemas["RunOpenCallDetail"];
export type Answer = Schemas["RunAnswer"];

export function inboxQuery(project: string, filter: Filter) {
  return infiniteQueryOptions({
    queryKey: [...inboxKey, project, "list", filter],
    queryFn: ({ pageParam: cursor }) =>
      body(exactAPI.GET("/api/v1/inbox", { params: { query: { project, ...filter, cursor } } })),
    ...cursorPaging,
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: 5_000,
  });
}

function at(project: string, id: string) {
  return { params: { path: { id }, query: { project } } };
}

export function detailQuery(project: string, id: string) {
  return queryOptions({
    queryKey: [...inboxKey, project, "call", id],
    queryFn: () => body(exactAPI.GET("/api/v1/inbox/{id}", at(project, id))),
    gcTime: 0,
    refetchInterval: ({ state }) => !hasEnded(state.error) && 5_000,
  });
}

/** Reports whether an error says that a call waits no more: it has been answered, or its run is gone. */
export function hasEnded(error: unknown): boolean {
  return hasStatus(error, 409) || hasStatus(error, 404);
}

/** The arguments go as text, so that they keep their numbers. */
export function previewCall(project: string, id: string, edited: string) {
  return body(exactAPI.POST("/api/v1/inbox/{id}/preview", { ...at(project, id), body: { arguments: edited } }));
}

export function answerCall(project: string, id: string, answer: Answer) {
  return exactAPI.POST("/api/v1/inbox/{id}/answer", { ...at(project, id), body: answer });
}

/** Gives many calls the same answer. The reply says which of them were refused, and why. */
export function answerCalls(project: string, request: Schemas["BulkAnswer"]) {
  return body(exactAPI.POST("/api/v1/inbox/answers", { params: { query: { project } }, body: request }));
}
