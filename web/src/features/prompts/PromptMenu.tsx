import { Plug, Terminal, Text, Workflow } from "lucide-react";
import { useState } from "react";
import { copy } from "@/components/CopyButton";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { MenuItem } from "@/components/Menu";
import { Textarea } from "@/components/Textarea";
import { toast } from "@/components/Toast";
import { DraftMenu } from "@/domain/prompts/DraftMenu";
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
  const [dialog, setDialog] = useState<"curl" | "model" | "pipeline" | "describe">();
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

  return (
    <>
      <DraftMenu
        kind="Prompt"
        saved={saved}
        draft={draft}
        validate={validatePrompt}
        dependents={<PromptDependents prompt={saved} />}
      >
        <MenuItem icon={Terminal} onSelect={copyCurl}>
          Copy as curl
        </MenuItem>
        <MenuItem icon={Plug} onSelect={() => setDialog("model")}>
          Call as a model
        </MenuItem>
        {canEdit && (
          <>
            <MenuItem icon={Workflow} onSelect={() => setDialog("pipeline")}>
              Use in a pipeline
            </MenuItem>
            <MenuItem icon={Text} onSelect={() => setDialog("describe")}>
              Edit description
            </MenuItem>
          </>
        )}
      </DraftMenu>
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
