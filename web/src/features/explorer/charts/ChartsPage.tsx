import { PageHeader } from "@/components/Page";

export function ChartsPage() {
  return <PageHeader title="Pipelines" />;
}
