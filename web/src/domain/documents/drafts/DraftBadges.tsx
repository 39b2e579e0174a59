import { Badge } from "@/components/Badge";
import { useAccess } from "@/session/access";
import { useHasDraft } from "./useDocumentDraft";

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

/** Marks, in a list, a prompt or a pipeline that the person has a draft of. */
export function DraftMark({ id }: { id: string }) {
  return useHasDraft(id) && <Badge tone="warning">Draft</Badge>;
}
