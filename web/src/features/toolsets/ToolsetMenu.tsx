import { Download, Ellipsis, Trash2, Undo2, Upload } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/components/Button";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { downloadYAML } from "@/domain/documents/download";
import { DeleteDialog } from "@/domain/documents/drafts/DeleteDialog";
import { DiscardDialog } from "@/domain/documents/drafts/DiscardDialog";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import type { LinkedDraft } from "@/domain/prompts/useLinkedDraft";
import { type Toolset, type ToolsetVersion, validateToolset } from "@/domain/toolsets/queries";
import { useAccess } from "@/session/access";
import { TokensFor } from "./TokensFor";

export function ToolsetMenu({ saved, draft }: { saved: ToolsetVersion; draft: LinkedDraft<Toolset> }) {
  const { project, canEdit } = useAccess();
  const [dialog, setDialog] = useState<"import" | "discard" | "delete">();
  const close = () => setDialog(undefined);

  async function replaceDraft(imported: Toolset) {
    const checked = await validateToolset(project, { ...imported, name: saved.name });
    draft.edit(() => checked);
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        <MenuItem icon={Download} onSelect={() => downloadYAML(saved.name, draft.forExport()).catch(toastError)}>
          Export as YAML
        </MenuItem>
        {canEdit && (
          <>
            <MenuItem icon={Upload} onSelect={() => setDialog("import")}>
              Import YAML
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Undo2} disabled={!draft.edited} onSelect={() => setDialog("discard")}>
              Discard draft
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
              Delete toolset
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "import" && (
        <ImportDialog
          kind="Toolset"
          description="It takes the place of the draft, for you to look over and save."
          onImport={replaceDraft}
          onClose={close}
        />
      )}
      {dialog === "discard" && <DiscardDialog version={saved.version} onDiscard={draft.discard} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog from="toolsets" latest={saved} onDeleted={draft.discard} onClose={close}>
          <TokensFor name={saved.name} />
        </DeleteDialog>
      )}
    </>
  );
}
