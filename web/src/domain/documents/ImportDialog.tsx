import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Textarea } from "@/components/Textarea";
import { ChooseDocument } from "./ChooseDocument";
import { readText } from "./readText";
import type { YAMLKind } from "./yaml";

type Props<Document> = {
  kind: YAMLKind;
  description: string;
  /** Gets the document as it was written, unchecked. If it succeeds, the dialog closes. */
  onImport: (document: Document) => Promise<unknown>;
  onClose: () => void;
};

/** Takes a prompt or a pipeline as YAML or JSON, pasted or from a file. */
export function ImportDialog<Document>({ kind, description, onImport, onClose }: Props<Document>) {
  const [text, setText] = useState("");
  const submit = useMutation({
    mutationFn: async () => onImport((await import("./yaml")).fromYAML(text, kind) as Document),
  });
  const read = useMutation({ mutationFn: readText, onSuccess: setText, onMutate: submit.reset });
  const edit = (text: string) => {
    read.reset();
    setText(text);
  };
  return (
    <FormDialog
      size="lg"
      title="Import YAML"
      description={description}
      submitLabel="Import"
      status={submit}
      onSubmit={() => submit.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field label={`${kind} document`} hideLabel error={(submit.error ?? read.error)?.message}>
        <Textarea
          mono
          rows={14}
          placeholder={`Paste a ${kind.toLowerCase()} document, in YAML or JSON`}
          value={text}
          onValue={edit}
        />
      </Field>
      <ChooseDocument onFile={read.mutate} />
    </FormDialog>
  );
}
