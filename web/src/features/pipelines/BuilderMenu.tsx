import { ArrowRightToLine, Download, Ellipsis, Trash2, Undo2, Upload } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/components/Button";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { downloadYAML } from "@/domain/documents/download";
import { DeleteDialog } from "@/domain/documents/drafts/DeleteDialog";
import { DiscardDialog } from "@/domain/documents/drafts/DiscardDialog";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import { documentWithCopies } from "@/domain/documents/toolCopies";
import type { Pipeline } from "@/domain/pipelines/document";
import { validatePipeline } from "@/domain/pipelines/queries";
import { useProject } from "@/session/access";
import { useBuilder } from "./context";
import { describeFault } from "./faults";
import { MoveDialog } from "./MoveDialog";
import type { PipelineDraft, StoredPipeline } from "./usePipelineDraft";

type Props = { stored: StoredPipeline; draft: PipelineDraft };

export function BuilderMenu({ stored, draft }: Props) {
  const project = useProject();
  const { pipeline, readOnly, open } = useBuilder();
  const [dialog, setDialog] = useState<"import" | "move" | "discard" | "delete">();
  const close = () => setDialog(undefined);
  const isPublished = stored.version > 0;

  async function replaceDraft(written: Pipeline) {
    const name = isPublished ? stored.document.name : written.name;
    // Only the server's copy may become a draft, as that holds no credential.
    const { document, faults } = await validatePipeline(project, { ...written, name });
    if (!document) {
      throw new Error(faults.map((fault) => describeFault(written, fault)).join(". "));
    }
    draft.edit(() => document);
    open({});
  }

  function discard() {
    draft.discard();
    open({});
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        <MenuItem
          icon={Download}
          onSelect={() =>
            downloadYAML(pipeline.name || "pipeline", draft.edited ? pipeline : documentWithCopies(stored)).catch(
              toastError,
            )
          }
        >
          Export as YAML
        </MenuItem>
        {!readOnly && (
          <>
            <MenuItem icon={Upload} onSelect={() => setDialog("import")}>
              Import YAML
            </MenuItem>
            <MenuItem icon={ArrowRightToLine} disabled={stored.version < 2} onSelect={() => setDialog("move")}>
              Move unfinished tasks
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Undo2} disabled={!draft.edited} onSelect={() => setDialog("discard")}>
              Discard draft
            </MenuItem>
            <MenuItem icon={Trash2} danger disabled={!isPublished} onSelect={() => setDialog("delete")}>
              Delete pipeline
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "import" && (
        <ImportDialog
          kind="Pipeline"
          description="It takes the place of the draft, for you to look over and publish."
          onImport={replaceDraft}
          onClose={close}
        />
      )}
      {dialog === "move" && <MoveDialog stored={stored} onClose={close} />}
      {dialog === "discard" && <DiscardDialog version={stored.version} onDiscard={discard} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog from="pipelines" latest={stored} onDeleted={draft.discard} onClose={close} />
      )}
    </>
  );
}
