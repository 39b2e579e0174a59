import { queryOptions } from "@tanstack/react-query";
import { allItems, api, body, type Schemas } from "@/api/client";

export type RunScore = Schemas["RunScore"];
export type Feedback = Schemas["ScoreFeedback"];

/** The key of every query that a score which is given or withdrawn makes stale. */
export const scoresKey = ["scores"];

/** Fetches a run's scores, and goes on looking, as a monitor gives its own only after the run has ended. */
export function runScoresQuery(project: string, id: string) {
  return queryOptions({
    queryKey: [...scoresKey, project, "run", id],
    queryFn: () =>
      allItems((page) =>
        api.GET("/api/v1/runs/{id}/scores", { params: { path: { id }, query: { project, ...page } } }),
      ),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.some(({ status }) => status === "pending") ? 1_000 : 5_000),
  });
}

/** Stores the person's score of a run, in place of their earlier one of that name. */
export function giveScore(project: string, id: string, feedback: Feedback): Promise<RunScore> {
  return body(api.POST("/api/v1/runs/{id}/scores", { params: { path: { id }, query: { project } }, body: feedback }));
}

export function withdrawScore(project: string, id: string, name: string): Promise<unknown> {
  return api.DELETE("/api/v1/runs/{id}/scores/{name}", { params: { path: { id, name }, query: { project } } });
}
