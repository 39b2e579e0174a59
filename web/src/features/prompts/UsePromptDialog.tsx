import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { fromPrompt } from "@/domain/pipelines/document";
import { publishPipeline } from "@/domain/pipelines/queries";
import type { PromptDocument } from "@/domain/prompts/document";
import { useProject } from "@/session/access";

type Props = {
  prompt: PromptDocument;
  /** What the field is to hold: the document, or the saved version that it equals. */
  source: PromptDocument | string;
  onClose: () => void;
};

/** Publishes a pipeline that runs a prompt over rows, and opens it in the Builder. */
export function UsePromptDialog({ prompt, source, onClose }: Props) {
  const project = useProject();
  const navigate = useNavigate();
  const [name, setName] = useState(prompt.name ?? "");
  const pipeline = fromPrompt(name.trim(), prompt, source);
  const create = useChange(
    ["pipelines"],
    () => publishPipeline(project, pipeline, 0),
    ({ name }) => navigate({ to: "/pipelines/$name/builder", params: { name } }),
  );
  const runs = typeof source === "string" ? source : "a copy of this draft";
  const columns = pipeline.inputs.map((input) => input.name).join(", ");
  return (
    <FormDialog
      size="sm"
      title="Use in a pipeline"
      description={`The new pipeline runs ${runs} once for each row. ${columns && `Its inputs are: ${columns}.`}`}
      submitLabel="Create pipeline"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name">
        <Input value={name} onValue={setName} />
      </Field>
    </FormDialog>
  );
}
