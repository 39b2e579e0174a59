import { PageHeader } from "@/components/Page";

export function PipelineCallsPage() {
  return <PageHeader title="Pipelines" />;
}

export function ProjectCallsPage() {
  return <PageHeader title="Pipelines" />;
}
