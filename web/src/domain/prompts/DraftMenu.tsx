import { Download, Ellipsis, Trash2, Undo2, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/Button";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { downloadYAML } from "@/domain/documents/download";
import { DeleteDialog } from "@/domain/documents/drafts/DeleteDialog";
import { DiscardDialog } from "@/domain/documents/drafts/DiscardDialog";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import { useAccess } from "@/session/access";
import type { WithTools } from "./links";
import type { LinkedDraft, Saved } from "./useLinkedDraft";

const paths = { Prompt: "prompts", Toolset: "toolsets" } as const;

type Props<Document extends WithTools> = {
  kind: keyof typeof paths;
  saved: Saved<Document>;
  draft: LinkedDraft<Document>;
  /** Returns an imported document as a save would store it, or throws its first fault. */
  validate: (project: string, document: Document) => Promise<Document>;
  /** Names what depends on the document, before it is deleted. */
  dependents: ReactNode;
  /** The items that come before its own. */
  children?: ReactNode;
};

/** The menu of a prompt's or a toolset's editor, which exports, imports, discards and deletes. */
export function DraftMenu<Document extends WithTools & { name?: string }>(props: Props<Document>) {
  const { kind, saved, draft, validate, dependents, children } = props;
  const { project, canEdit } = useAccess();
  const [dialog, setDialog] = useState<"import" | "discard" | "delete">();
  const close = () => setDialog(undefined);

  async function replaceDraft(imported: Document) {
    const checked = await validate(project, { ...imported, name: saved.name });
    draft.edit(() => checked);
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        {children}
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
              Delete {kind.toLowerCase()}
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "import" && (
        <ImportDialog
          kind={kind}
          description="It takes the place of the draft, for you to look over and save."
          onImport={replaceDraft}
          onClose={close}
        />
      )}
      {dialog === "discard" && <DiscardDialog version={saved.version} onDiscard={draft.discard} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog from={paths[kind]} latest={saved} onDeleted={draft.discard} onClose={close}>
          {dependents}
        </DeleteDialog>
      )}
    </>
  );
}
