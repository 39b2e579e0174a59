import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { useMemo } from "react";
import { PageHeader } from "@/components/Page";
import { Loaded, Loading } from "@/components/States";
import { fromPrompt, starterPrompt } from "@/domain/pipelines/document";
import { PipelineHeader, PipelinesLink } from "@/domain/pipelines/PipelineHeader";
import { pipelineQuery, useUsualModel } from "@/domain/pipelines/queries";
import { useAccess, useProject } from "@/session/access";
import { NoAccess } from "@/session/NoAccess";
import { Builder } from "./Builder";

export function BuilderPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/builder" });
  const pipeline = useQuery(pipelineQuery(useProject(), name));
  const model = useUsualModel() ?? "";
  return (
    <>
      {!pipeline.data && <PipelineHeader name={name} />}
      <Loaded query={pipeline}>{(latest) => <Builder key={latest.id} origin={latest} model={model} />}</Loaded>
    </>
  );
}

export function NewPipelinePage() {
  const { project, canEdit } = useAccess();
  const model = useUsualModel();
  const origin = useMemo(
    () => ({ id: `new-pipeline:${project}`, version: 0, document: fromPrompt("", starterPrompt(model ?? "")) }),
    [project, model],
  );
  if (canEdit && model) {
    return <Builder origin={origin} model={model} />;
  }
  return (
    <>
      <PageHeader title="New pipeline" parent={<PipelinesLink />} />
      {canEdit ? <Loading /> : <NoAccess />}
    </>
  );
}
