import { PageHeader } from "@/components/Page";

export function BatchesPage() {
  return <PageHeader title="Pipelines" />;
}
