import { useQuery } from "@tanstack/react-query";
import { Badge } from "@/components/Badge";
import { useProject } from "@/shell/access";
import { summaryQuery } from "./summary";

/** How many calls wait, if any do. */
export function InboxCount({ className }: { className?: string }) {
  const total = useQuery(summaryQuery(useProject())).data?.total ?? 0;
  return (
    total > 0 && (
      <Badge tone="warning" className={className}>
        {total.toLocaleString("en")}
      </Badge>
    )
  );
}
