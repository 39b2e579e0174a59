import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { asText, indentJSON, printJSON } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import { parseObject } from "@/components/code/parseObject";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Textarea } from "@/components/Textarea";
import { editHint } from "@/domain/runs/format";
import { useProject } from "@/session/access";
import { type Answer, type Detail, previewCall } from "./queries";
import { RequestPreview } from "./RequestPreview";

type Props = { open: Detail; onSend: (answer: Answer) => Promise<unknown>; onClose: () => void };

/** Changes a call's arguments. They can be approved once the request that they make has been shown. */
export function EditDialog({ open, onSend, onClose }: Props) {
  const project = useProject();
  const original = asText(open.call.arguments);
  const [text, setText] = useState(() => indentJSON(original));
  const [shown, setShown] = useState({ text, detail: open });
  const isShown = shown.text === text;
  const submit = useMutation({
    async mutationFn() {
      const edited = asText(parseObject(text, "arguments"));
      if (isShown) {
        await onSend({ action: "approve", arguments: edited === original ? undefined : edited });
      } else {
        setShown({ text, detail: await previewCall(project, open.id, edited) });
      }
    },
  });
  return (
    <FormDialog
      size="lg"
      title={`Edit ${open.call.name}`}
      submitLabel={isShown ? "Approve" : "Show the request"}
      status={submit}
      onSubmit={submit.mutate}
      onClose={onClose}
    >
      <Field label="Arguments" name="arguments" hint={editHint(open.call)}>
        <Textarea mono autoFocus value={text} onValue={setText} />
      </Field>
      {open.tool.parameters !== undefined && (
        <Disclosure summary="Parameters">
          <CodeBlock code={printJSON(open.tool.parameters)} />
        </Disclosure>
      )}
      {isShown && <RequestPreview of={shown.detail} />}
    </FormDialog>
  );
}
