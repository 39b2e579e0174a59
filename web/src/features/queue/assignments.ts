import { queryOptions } from "@tanstack/react-query";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { queryClient } from "@/api/queryClient";
import type { Answer, Assignment } from "@/domain/assignments/answer";
import type { Filter } from "./filter";

export const kinds = { subtask: { label: "Subtask" }, review: { label: "Review" } };

function isGenerating({ fields }: Assignment): boolean {
  return fields.some(({ regeneration }) => regeneration === "running");
}

/** The requests about one assignment. Each reply becomes its query's data. */
export function assignmentAPI(project: string, id: string) {
  const params = { path: { id }, query: { project } };
  const query = queryOptions({
    queryKey: ["assignment", project, id],
    queryFn: () => body(exactAPI.GET("/api/v1/assignments/{id}", { params })),
    refetchInterval: ({ state }) => (state.data && isGenerating(state.data) ? 1_000 : false),
  });
  const remember = (assignment: Assignment) => {
    queryClient.setQueryData(query.queryKey, assignment);
    return assignment;
  };
  return {
    query,
    remember,
    claim: () => body(exactAPI.POST("/api/v1/assignments/{id}/claim", { params })).then(remember),
    saveDraft: (draft: Answer) =>
      body(exactAPI.PUT("/api/v1/assignments/{id}/draft", { params, body: draft })).then(remember),
    regenerate: (field: string) =>
      body(exactAPI.POST("/api/v1/assignments/{id}/regenerate", { params, body: { field } })).then(remember),
    submit: (answer: Answer) =>
      body(exactAPI.POST("/api/v1/assignments/{id}/submit", { params, body: answer })).then(remember),
    /** Goes through even if the page is closing. */
    async release() {
      await exactAPI.POST("/api/v1/assignments/{id}/release", { params, keepalive: true });
      void queryClient.invalidateQueries({ queryKey: query.queryKey, refetchType: "none" });
      await queryClient.cancelQueries({ queryKey: ["queue"] }); // a first load would not start again
      void queryClient.invalidateQueries({ queryKey: ["queue"] });
    },
  };
}

/** Claims the oldest available assignment, if there is one. */
export async function claimNext(project: string, filter: Filter, after?: string): Promise<Assignment | undefined> {
  const params = { query: { project, ...filter, after } };
  const { assignment } = await body(exactAPI.POST("/api/v1/assignments/next", { params }));
  return assignment && assignmentAPI(project, assignment.id).remember(assignment);
}
