import { queryOptions, useQuery } from "@tanstack/react-query";
import { allItems, body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { promptsQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import type { Pipeline, PipelineVersion } from "./document";

export function pipelinesQuery(project: string) {
  return queryOptions({
    queryKey: ["pipelines", project],
    queryFn: () => allItems((page) => exactAPI.GET("/api/v1/pipelines", { params: { query: { project, ...page } } })),
  });
}

export function getPipeline(project: string, ref: string): Promise<PipelineVersion> {
  return body(exactAPI.GET("/api/v1/pipelines/{ref}", { params: { path: { ref }, query: { project } } }));
}

/** `ref` is a name, for the latest version, or `name@3`. */
export function pipelineQuery(project: string, ref: string) {
  return queryOptions({
    queryKey: ["pipelines", project, ref],
    queryFn: () => getPipeline(project, ref),
  });
}

/** Is refused with 409 unless `base` is the latest version of the one with that `id`, or is 0 and the pipeline is new. */
export function publishPipeline(project: string, pipeline: Pipeline, base: number, id?: string) {
  const query = { project, base_version: base, base_id: id };
  return body(exactAPI.POST("/api/v1/pipelines", { params: { query }, body: pipeline }));
}

/** It stores any credential in an inline prompt's tools as a secret. */
export function checkPipeline(project: string, pipeline: Pipeline, signal?: AbortSignal) {
  return body(exactAPI.POST("/api/v1/checks/pipeline", { params: { query: { project } }, body: pipeline, signal }));
}

/** Returns the model for a new prompt to start with: that of the one saved last. Nothing while that is not known. */
export function useUsualModel(): string | undefined {
  const prompts = useQuery(promptsQuery(useProject()));
  const [newest] = prompts.data?.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)) ?? [];
  return prompts.isPending ? undefined : (newest?.document.model ?? "demo/scripted");
}
