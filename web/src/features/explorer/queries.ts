import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, body, cursorPaging, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { startOf } from "@/components/filters/periods";
import type { CallFilter, TaskFilter } from "./filters";

export type Task = Schemas["PipelineTask"];
export type ListedCall = Schemas["RunListedCall"];

/** The start of the key of every query of tasks, batches and calls, as a change to one shows in the others. */
export const resultsKey = ["results"];

const fastPollMS = 2_000;
const slowPollMS = 15_000;

const paging = {
  ...cursorPaging,
  placeholderData: keepPreviousData,
  gcTime: 0, // a table starts again at its top
};

function isOpen({ status }: Task): boolean {
  return status === "pending" || status === "in_progress";
}

/** Pages through a pipeline's tasks. `busy` says that a batch is at work, so that more may come to match the filter. */
export function tasksQuery(project: string, ref: string, filter: TaskFilter, busy: boolean) {
  return infiniteQueryOptions({
    queryKey: [...resultsKey, project, "tasks", ref, filter],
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
      const mayChange = busy || pages.some(({ items }) => items.some(isOpen));
      return (mayChange && !filter.search ? fastPollMS : slowPollMS) * Math.max(1, pages.length);
    },
  });
}

export function taskQuery(project: string, id: string) {
  return queryOptions({
    queryKey: [...resultsKey, project, "task", id],
    queryFn: () => body(exactAPI.GET("/api/v1/tasks/{id}", { params: { path: { id }, query: { project } } })),
    refetchInterval: ({ state }) => (state.data && isOpen(state.data) ? fastPollMS : slowPollMS),
  });
}

/** Returns a filter of calls as the API takes it, at this moment. */
export function callParameters({ within, ...exact }: CallFilter) {
  return { ...exact, since: startOf(within) };
}

/** Pages through tool calls. It does not refresh by itself, as new calls would push away the ones being read. */
export function callsQuery(project: string, pipeline: string | undefined, filter: CallFilter) {
  return infiniteQueryOptions({
    queryKey: [...resultsKey, project, "calls", pipeline, filter],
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
    queryKey: [...resultsKey, project, "stats", ref],
    queryFn: () => body(api.GET("/api/v1/pipelines/{ref}/stats", { params: { path: { ref }, query: { project } } })),
    staleTime: 0,
    refetchInterval: slowPollMS,
  });
}
