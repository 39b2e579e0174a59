import type { QueryKey } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useChange } from "@/api/useChange";
import { DialogButton } from "./DialogButton";
import { FormDialog } from "./FormDialog";

type Props = {
  verb?: "Delete" | "Remove" | "Revoke" | "Withdraw";
  /** Follows the verb in the question. */
  what: string;
  consequence: string;
  /** The queries that list the thing. */
  stale: QueryKey;
  remove: () => Promise<unknown>;
  onDeleted?: () => void;
  children?: ReactNode;
};

/** An icon button that deletes something, once that is confirmed. */
export function DeleteButton({ verb = "Delete", ...rest }: Props) {
  return (
    <DialogButton iconOnly label={verb} icon={Trash2}>
      {(close) => <Confirmation verb={verb} onClose={close} {...rest} />}
    </DialogButton>
  );
}

function Confirmation({
  verb,
  what,
  consequence,
  stale,
  remove,
  onDeleted,
  ...dialog
}: Props & { verb: string; onClose: () => void }) {
  const deletion = useChange(stale, remove, () => {
    dialog.onClose();
    onDeleted?.();
  });
  return (
    <FormDialog
      size="sm"
      danger
      title={`${verb} ${what}?`}
      description={consequence}
      submitLabel={verb}
      status={deletion}
      onSubmit={deletion.mutate}
      {...dialog}
    />
  );
}
