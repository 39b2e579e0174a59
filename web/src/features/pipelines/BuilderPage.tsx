import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { useMemo } from "react";
import { PageHeader } from "@/components/Page";
import { Loaded, Loading } from "@/components/States";
import { fromPrompt, starterPrompt } from "@/domain/pipelines/document";
import { PipelineHeader, PipelinesLink } from "@/domain/pipelines/PipelineHeader";
import { pipelineQuery } from "@/domain/pipelines/queries";
import { defaultModel, promptsQuery } from "@/domain/prompts/queries";
import { useAccess, useProject } from "@/session/access";
import { NoAccess } from "@/session/NoAccess";
import { Builder } from "./Builder";

export function BuilderPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/builder" });
  const pipeline = useQuery(pipelineQuery(useProject(), name));
  const model = useDefaultModel() ?? "";
  return (
    <>
      {!pipeline.data && <PipelineHeader name={name} />}
      <Loaded query={pipeline}>{(latest) => <Builder key={latest.id} stored={latest} model={model} />}</Loaded>
    </>
  );
}

export function NewPipelinePage() {
  const { project, canEdit } = useAccess();
  const model = useDefaultModel();
  const stored = useMemo(
    () => ({ id: `new-pipeline:${project}`, version: 0, document: fromPrompt("", starterPrompt(model ?? "")) }),
    [project, model],
  );
  if (canEdit && model) {
    return <Builder stored={stored} model={model} />;
  }
  return (
    <>
      <PageHeader title="New pipeline" parent={<PipelinesLink />} />
      {canEdit ? <Loading /> : <NoAccess />}
    </>
  );
}

/** Returns the model that a new LLM field starts with, or undefined while the project's prompts are loading. */
function useDefaultModel(): string | undefined {
  const prompts = useQuery(promptsQuery(useProject()));
  return prompts.isPending ? undefined : defaultModel(prompts.data);
}
