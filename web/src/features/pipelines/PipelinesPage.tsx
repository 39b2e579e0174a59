import { PageHeader } from "@/components/Page";

export function PipelinesPage() {
  return <PageHeader title="Pipelines" />;
}
