import { PageHeader } from "@/components/Page";

export function ToolsPage() {
  return <PageHeader title="Tools" />;
}
