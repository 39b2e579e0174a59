import { Badge } from "@/components/Badge";
import { useAccess } from "@/shell/access";

/** Says, beside an editor's title, what it shows. */
export function DraftBadges({ version, edited }: { version: number; edited: boolean }) {
  const { canEdit } = useAccess();
  return (
    <>
      {version > 0 && <Badge>v{version}</Badge>}
      {edited && (
        <Badge dot tone="warning">
          Draft
        </Badge>
      )}
      {!canEdit && <Badge>View only</Badge>}
    </>
  );
}
