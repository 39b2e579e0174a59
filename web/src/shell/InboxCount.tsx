import { Badge } from "@/components/Badge";

/** How many calls wait, if any do. */
export function InboxCount({ calls, className }: { calls: number; className?: string }) {
  return (
    calls > 0 && (
      <Badge tone="warning" className={className}>
        {calls.toLocaleString("en")}
      </Badge>
    )
  );
}
