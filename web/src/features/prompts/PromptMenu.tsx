import { Download, Ellipsis, Plug, Terminal, Text, Trash2, Undo2, Upload, Workflow } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/components/Button";
import { copy } from "@/components/CopyButton";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { Textarea } from "@/components/Textarea";
import { toast, toastError } from "@/components/Toast";
import { downloadYAML } from "@/domain/documents/download";
import { DeleteDialog } from "@/domain/documents/drafts/DeleteDialog";
import { DiscardDialog } from "@/domain/documents/drafts/DiscardDialog";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import { type PromptDocument, type PromptVersion, variablesOf } from "@/domain/prompts/document";
import { validatePrompt } from "@/domain/prompts/queries";
import type { usePromptDraft } from "@/domain/prompts/usePromptDraft";
import { useAccess } from "@/session/access";
import { AsModelDialog } from "./AsModelDialog";
import { toCurl } from "./curl";
import { PromptDependents } from "./PromptDependents";
import { UsePromptDialog } from "./UsePromptDialog";

type Props = {
  saved: PromptVersion;
  draft: ReturnType<typeof usePromptDraft>;
  source: PromptDocument | string;
  variables: Record<string, string>;
};

export function PromptMenu({ saved, draft, source, variables }: Props) {
  const { project, canEdit } = useAccess();
  const [dialog, setDialog] = useState<"curl" | "model" | "pipeline" | "describe" | "import" | "discard" | "delete">();
  const close = () => setDialog(undefined);

  function curl() {
    const values = Object.fromEntries(variablesOf(draft.document).map((name) => [name, variables[name] ?? ""]));
    return toCurl(location.origin, project, { prompt: source, variables: values });
  }

  async function copyCurl() {
    if (await copy(curl())) {
      toast("Copied. Set TOOLROOM_TOKEN to an API token to run it.");
    } else {
      setDialog("curl");
    }
  }

  async function replaceDraft(imported: PromptDocument) {
    const checked = await validatePrompt(project, { ...imported, name: saved.name });
    draft.edit(() => checked);
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        <MenuItem icon={Terminal} onSelect={copyCurl}>
          Copy as curl
        </MenuItem>
        <MenuItem icon={Plug} onSelect={() => setDialog("model")}>
          Call as a model
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => downloadYAML(saved.name, draft.forExport()).catch(toastError)}>
          Export as YAML
        </MenuItem>
        {canEdit && (
          <>
            <MenuItem icon={Workflow} onSelect={() => setDialog("pipeline")}>
              Use in a pipeline
            </MenuItem>
            <MenuItem icon={Upload} onSelect={() => setDialog("import")}>
              Import YAML
            </MenuItem>
            <MenuItem icon={Text} onSelect={() => setDialog("describe")}>
              Edit description
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Undo2} disabled={!draft.edited} onSelect={() => setDialog("discard")}>
              Discard draft
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
              Delete prompt
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "curl" && (
        <Dialog size="lg" title="Run with curl" onClose={close}>
          <DialogBody>
            <CodeBlock unfolded language="text" code={curl()} />
          </DialogBody>
        </Dialog>
      )}
      {dialog === "model" && <AsModelDialog saved={saved} variables={variables} onClose={close} />}
      {dialog === "pipeline" && <UsePromptDialog prompt={draft.document} source={source} onClose={close} />}
      {dialog === "describe" && <DescriptionDialog draft={draft} onClose={close} />}
      {dialog === "import" && (
        <ImportDialog
          kind="Prompt"
          description="It takes the place of the draft, for you to look over and save."
          onImport={replaceDraft}
          onClose={close}
        />
      )}
      {dialog === "discard" && <DiscardDialog version={saved.version} onDiscard={draft.discard} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog from="prompts" latest={saved} onDeleted={draft.discard} onClose={close}>
          <PromptDependents prompt={saved} />
        </DeleteDialog>
      )}
    </>
  );
}

function DescriptionDialog({ draft, onClose }: Pick<Props, "draft"> & { onClose: () => void }) {
  const [text, setText] = useState(draft.document.description ?? "");
  function apply() {
    draft.edit((document) => ({ ...document, description: text || undefined }));
    onClose();
  }
  return (
    <FormDialog title="Edit description" submitLabel="Apply" onSubmit={apply} onClose={onClose}>
      <Field label="Description" hint="For people. The model does not see it.">
        <Textarea value={text} onValue={setText} />
      </Field>
    </FormDialog>
  );
}
