import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useSyncExternalStore } from "react";
import { api, type Schemas } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { useProject } from "@/session/access";
import { inboxKey } from "./inbox";
import { createWatcher } from "./watcher";

export type Action =
  | { kind: "respond"; results: Schemas["RunResult"][] }
  | { kind: "decide"; decision: Schemas["RunDecision"] }
  | { kind: "continue"; content: string; files?: Schemas["RunInputFile"][]; model?: string }
  | { kind: "retry"; model?: string }
  | { kind: "cancel" };

/** Sends an action to a run. To see its effect in a transcript, use `perform` of `useRun`. */
export function act(project: string, id: string, action: Action): Promise<unknown> {
  const params = { path: { id }, query: { project } };
  switch (action.kind) {
    case "respond":
      return api.POST("/api/v1/runs/{id}/tool-results", { params, body: { results: action.results } });
    case "decide":
      return api.POST("/api/v1/runs/{id}/decisions", { params, body: { decisions: [action.decision] } });
    case "continue": {
      const { content, files, model } = action;
      return api.POST("/api/v1/runs/{id}/messages", { params, body: { content, files, model } });
    }
    case "retry":
      return api.POST("/api/v1/runs/{id}/retry", { params, body: { model: action.model } });
    case "cancel":
      // A run that ended just before is as good as stopped.
      return api.POST("/api/v1/runs/{id}/cancel", { params }).catch((error: unknown) => {
        if (!hasStatus(error, 409)) {
          throw error;
        }
      });
  }
}

const followed = new Set<ReturnType<typeof createWatcher>>();

/** Reads on in every run that is shown. A waiting one is otherwise looked at only now and then. */
export function reloadRuns() {
  for (const watcher of followed) {
    void watcher.follow();
  }
}

export type LiveRun = ReturnType<typeof useRun>;

/** Follows a run, if there is one. `perform` settles when the transcript shows what came of the action. */
export function useRun(id: string | undefined) {
  const project = useProject();
  const client = useQueryClient();
  const watcher = useMemo(() => createWatcher(project, id), [project, id]);
  useEffect(() => {
    watcher.follow();
    followed.add(watcher);
    return () => {
      followed.delete(watcher);
      watcher.stop();
    };
  }, [watcher]);

  const perform = async (action: Action) => {
    try {
      await act(project, id ?? "", action);
    } finally {
      client.invalidateQueries({ queryKey: ["runs"] });
      client.invalidateQueries({ queryKey: inboxKey });
      await watcher.follow(); // a refusal too may mean that the run has moved on
    }
  };
  return { ...useSyncExternalStore(watcher.subscribe, watcher.get), reload: watcher.follow, perform };
}
