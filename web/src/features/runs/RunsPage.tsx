import { PageHeader } from "@/components/Page";

export function RunsPage() {
  return <PageHeader title="Runs" />;
}
