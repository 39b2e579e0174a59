import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { startOf } from "@/components/filters/periods";
import type { CallFilter, TaskFilter } from "./filters";

export type Task = Schemas["PipelineTask"];
export type ListedCall = Schemas["RunListedCall"];

/** The key above every query of tasks, batches and calls, as a change to one shows in the others. */
export const results = ["results"];

const briskly = 2_000;
const seldom = 15_000;

const paging = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next_cursor?: string | null }) => page.next_cursor || undefined,
  placeholderData: keepPreviousData,
  gcTime: 0, // a table starts again at its top
};

function isOpen({ status }: Task): boolean {
  return status === "pending" || status === "in_progress";
}

/** `busy` says that tasks may yet come to match the filter. */
export function tasksQuery(project: string, ref: string, filter: TaskFilter, busy: boolean) {
  return infiniteQueryOptions({
    queryKey: [...results, project, "tasks", ref, filter],
    queryFn: ({ pageParam: cursor, signal }: { pageParam?: string; signal: AbortSignal }) =>
      body(
        exactAPI.GET("/api/v1/pipelines/{ref}/tasks", {
          params: { path: { ref }, query: { project, ...filter, cursor, limit: 200 } },
          signal,
        }),
      ),
    ...paging,
    // A refresh reads every loaded page, so it comes less often the more there are.
    refetchInterval({ state }) {
      const pages = state.data?.pages ?? [];
      const moving = !filter.search && (busy || pages.some(({ items }) => items.some(isOpen)));
      return (moving ? briskly : seldom) * Math.max(1, pages.length);
    },
  });
}

export function taskQuery(project: string, id: string) {
  return queryOptions({
    queryKey: [...results, project, "task", id],
    queryFn: () => body(exactAPI.GET("/api/v1/tasks/{id}", { params: { path: { id }, query: { project } } })),
    refetchInterval: ({ state }) => (state.data && isOpen(state.data) ? briskly : seldom),
  });
}

/** Returns a filter of calls as the API takes it, at this moment. */
export function callParameters({ within, ...exact }: CallFilter) {
  return { ...exact, since: startOf(within) };
}

/** It does not refresh by itself, as new calls would push away the ones being read. */
export function callsQuery(project: string, pipeline: string | undefined, filter: CallFilter) {
  return infiniteQueryOptions({
    queryKey: [...results, project, "calls", pipeline, filter],
    queryFn: ({ pageParam: cursor, signal }: { pageParam?: string; signal: AbortSignal }) =>
      body(
        exactAPI.GET("/api/v1/tool-calls", {
          params: { query: { project, pipeline, ...callParameters(filter), cursor, limit: 100 } },
          signal,
        }),
      ),
    ...paging,
    refetchOnWindowFocus: false,
  });
}

export function statsQuery(project: string, ref: string) {
  return queryOptions({
    queryKey: [...results, project, "stats", ref],
    queryFn: () => body(api.GET("/api/v1/pipelines/{ref}/stats", { params: { path: { ref }, query: { project } } })),
    staleTime: 0,
    refetchInterval: seldom,
  });
}
