import { Button } from "./Button";
import { Dialog, DialogBody, DialogFooter, type DialogProps } from "./Dialog";
import styles from "./Dialog.module.css";
import { Form, FormError } from "./Form";

type Props = DialogProps & {
  submitLabel: string;
  /** For where "Cancel" would mislead. */
  cancelLabel?: string;
  danger?: boolean;
  /** The state of the mutation that onSubmit starts. */
  status?: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
};

/** A dialog that is one form. With no children, it asks for a confirmation. */
export function FormDialog({
  submitLabel,
  cancelLabel = "Cancel",
  danger,
  status,
  onSubmit,
  children,
  ...dialog
}: Props) {
  return (
    <Dialog {...dialog}>
      <Form className={styles.form} error={status?.error} onSubmit={onSubmit}>
        <DialogBody>{children}</DialogBody>
        <div className={styles.error}>
          <FormError />
        </div>
        <DialogFooter>
          <Button onClick={dialog.onClose}>{cancelLabel}</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={status?.isPending}>
            {submitLabel}
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
