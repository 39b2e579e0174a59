import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import { Problem } from "@/api/problem";
import { Button } from "@/components/Button";
import { JSONEditor } from "@/components/code/JSONEditor";
import { Dialog, DialogFooter } from "@/components/Dialog";
import { Form, FormError } from "@/components/Form";
import { FormDialog } from "@/components/FormDialog";
import { ToolFields } from "./ToolFields";
import styles from "./Tools.module.css";
import { ToolTrial } from "./ToolTrial";
import type { Tool } from "./toolForm";
import { useLeaveWarning } from "./useLeaveWarning";
import { useToolDraft } from "./useToolDraft";

type Props = {
  title: string;
  tool: Tool;
  submitLabel: string;
  readOnly?: boolean;
  /** Gets the tool as it was typed, unchecked. If it succeeds, the dialog closes. */
  onSubmit: (tool: Tool) => Promise<unknown>;
  onClose: () => void;
};

/** The schema editor: one tool, as a form and as JSON. */
export function ToolDialog({ title, tool, submitLabel, readOnly, onSubmit, onClose }: Props) {
  const draft = useToolDraft(tool);
  const [leaving, setLeaving] = useState(false);
  const submit = useMutation({ mutationFn: async (_text: string) => onSubmit(draft.read()), onSuccess: onClose });
  const refusal = submit.variables === draft.text ? submit.error : null;
  const fault = refusal instanceof Problem && refusal.field ? refusal : draft.fault;
  useLeaveWarning(draft.touched);

  return (
    <Dialog title={title} size="xl" onClose={draft.touched ? () => setLeaving(true) : onClose}>
      <Form className={styles.dialogForm} error={refusal} onSubmit={() => submit.mutate(draft.text)}>
        <div className={styles.views}>
          <div className={styles.formView} tabIndex={readOnly || !draft.inStep ? 0 : undefined}>
            <fieldset disabled={readOnly || !draft.inStep} className={styles.fields}>
              <ToolFields form={draft.form} onChange={draft.setForm} />
              {draft.form.request && !readOnly && <ToolTrial form={draft.form} read={draft.read} />}
            </fieldset>
          </div>
          <div className={styles.jsonView}>
            <JSONEditor
              label="Tool JSON"
              className={styles.json}
              value={draft.text}
              onValue={draft.setText}
              fault={fault}
              readOnly={readOnly}
            />
            {!readOnly && (
              <p role="status" className={clsx(styles.jsonNote, draft.fault && styles.jsonFault)}>
                {draft.fault?.message ?? "Paste a tool in OpenAI, Anthropic or MCP form to convert it."}
              </p>
            )}
          </div>
        </div>
        <DialogFooter>
          <div className={styles.footerError}>
            <FormError />
          </div>
          <Button onClick={onClose}>{readOnly ? "Done" : "Cancel"}</Button>
          {!readOnly && (
            <Button type="submit" variant="primary" busy={submit.isPending}>
              {submitLabel}
            </Button>
          )}
        </DialogFooter>
      </Form>
      {leaving && (
        <FormDialog
          size="sm"
          title="Discard your changes to this tool?"
          submitLabel="Discard"
          danger
          onSubmit={onClose}
          onClose={() => setLeaving(false)}
        />
      )}
    </Dialog>
  );
}
