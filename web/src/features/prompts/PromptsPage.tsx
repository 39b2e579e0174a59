import { PageHeader } from "@/components/Page";

export function PromptsPage() {
  return <PageHeader title="Prompts" />;
}
