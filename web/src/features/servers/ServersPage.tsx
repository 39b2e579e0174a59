import { PageHeader } from "@/components/Page";

export function ServersPage() {
  return <PageHeader title="Servers" />;
}
