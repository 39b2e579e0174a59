import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { Loaded } from "@/components/States";
import { PipelineHeader } from "@/domain/pipelines/PipelineHeader";
import { pipelineQuery } from "@/domain/pipelines/queries";
import { useProject } from "@/session/access";

export type Pipeline = Schemas["PipelineVersion"];

type Render = (pipeline: Pipeline) => ReactNode;

/** One tab of a pipeline's page, given the latest version. */
export function PipelineTab({ name, actions, children }: { name: string; actions?: Render; children: Render }) {
  const pipeline = useQuery(pipelineQuery(useProject(), name));
  return (
    <>
      <PipelineHeader name={name}>{pipeline.data && actions?.(pipeline.data)}</PipelineHeader>
      <Loaded key={name} query={pipeline}>
        {children}
      </Loaded>
    </>
  );
}
