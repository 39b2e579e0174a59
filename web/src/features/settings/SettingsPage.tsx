import { PageHeader } from "@/components/Page";

export function SettingsPage() {
  return <PageHeader title="Settings" />;
}
