import { useParams } from "@tanstack/react-router";
import { PageHeader } from "@/components/Page";
import { PipelineHeader } from "./PipelineHeader";

export function NewPipelinePage() {
  return <PageHeader title="New pipeline" />;
}

export function BuilderPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/builder" });
  return <PipelineHeader name={name} />;
}
