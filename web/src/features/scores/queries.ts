import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, body, cursorPaging, type Schemas, send } from "@/api/client";
import { startOf } from "@/components/filters/periods";
import { readEvents } from "@/domain/runs/events";
import { runURL } from "@/domain/runs/queries";
import { applyEvents } from "@/domain/runs/reducer";
import { scoresKey } from "@/domain/runs/scores/queries";
import { emptyTranscript } from "@/domain/runs/transcript";
import type { Filter, QueueFilter } from "./filter";

export type Summary = Schemas["ScoreSummary"];
export type Tally = Schemas["ScoreTally"];
export type Agreement = Schemas["ScoreAgreement"];

function queryOf(project: string, { within, ...exact }: Filter) {
  return { project, ...exact, since: startOf(within) };
}

const followed = { placeholderData: keepPreviousData, staleTime: 0, refetchInterval: 15_000 };

export function summariesQuery(project: string, filter: Filter) {
  return infiniteQueryOptions({
    queryKey: [...scoresKey, project, "summaries", filter],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/scores", { params: { query: { ...queryOf(project, filter), cursor, limit: 25 } } })),
    ...cursorPaging,
    ...followed,
  });
}

/** Fetches the summary of one name, or null if no run has that score. */
export function summaryQuery(project: string, name: string, filter: Filter) {
  return queryOptions({
    queryKey: [...scoresKey, project, "summary", name, filter],
    async queryFn() {
      const { items } = await body(
        api.GET("/api/v1/scores", { params: { query: { ...queryOf(project, filter), name } } }),
      );
      return items[0] ?? null;
    },
    ...followed,
  });
}

/** Each page has all the figures, and some of the runs on which the judge and people differ. */
export function agreementQuery(project: string, name: string, filter: Filter) {
  return infiniteQueryOptions({
    queryKey: [...scoresKey, project, "agreement", name, filter],
    queryFn({ pageParam: cursor }) {
      const query = { ...queryOf(project, filter), cursor, limit: 25 };
      return body(api.GET("/api/v1/scores/{name}/agreement", { params: { path: { name }, query } }));
    },
    initialPageParam: cursorPaging.initialPageParam,
    getNextPageParam: (page) => page.next_cursor || undefined,
    ...followed,
  });
}

export function scoredRunsQuery(project: string, name: string, filter: Filter, outcome?: "no" | "error") {
  return infiniteQueryOptions({
    queryKey: [...scoresKey, project, "runs", name, filter, outcome],
    queryFn({ pageParam: cursor }) {
      const query = { ...queryOf(project, filter), outcome, cursor, limit: 25 };
      return body(api.GET("/api/v1/scores/{name}/runs", { params: { path: { name }, query } }));
    },
    ...cursorPaging,
    ...followed,
  });
}

export function getQueue(project: string, name: string, query: QueueFilter & { cursor?: string; limit: number }) {
  return body(api.GET("/api/v1/scores/{name}/queue", { params: { path: { name }, query: { project, ...query } } }));
}

/** While a person works through the queue it stays as it was loaded, so that they can go back in it. */
export function queueQuery(project: string, name: string, filter: QueueFilter) {
  return infiniteQueryOptions({
    queryKey: ["score-queue", project, name, filter],
    queryFn: ({ pageParam: cursor }) => getQueue(project, name, { ...filter, cursor, limit: 25 }),
    ...cursorPaging,
    staleTime: "static",
    gcTime: 0,
  });
}

/** Reads a run's events to their end, so that its conversation can be loaded ahead and shown whole. */
export function transcriptQuery(project: string, id: string) {
  return queryOptions({
    queryKey: ["run", project, id, "transcript"],
    async queryFn() {
      const { body: stream } = await send(new Request(runURL(project, id, "events")));
      let transcript = emptyTranscript;
      for await (const events of stream ? readEvents(stream) : []) {
        transcript = applyEvents(transcript, events);
      }
      return transcript;
    },
    structuralSharing: false,
    staleTime: "static",
    gcTime: 30_000,
  });
}
