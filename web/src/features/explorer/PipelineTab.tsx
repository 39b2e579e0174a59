import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { Loaded } from "@/components/States";
import { useProject } from "@/session/access";
import { PipelineHeader } from "../pipelines/PipelineHeader";
import { pipelineQuery } from "../pipelines/queries";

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
