import { PageHeader } from "@/components/Page";

export function TasksPage() {
  return <PageHeader title="Pipelines" />;
}
