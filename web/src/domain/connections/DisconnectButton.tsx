import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { endpointsQuery } from "@/api/queries";
import { useChange } from "@/api/useChange";
import { DialogButton } from "@/components/DialogButton";
import { FormDialog } from "@/components/FormDialog";

type Props = {
  label?: string;
  /** Follows "Disconnect" in the question. */
  what: string;
  consequence: string;
  disconnect: () => Promise<unknown>;
  children?: ReactNode;
};

/** Makes Toolroom forget one or more logins, once that is confirmed. */
export function DisconnectButton({ label = "Disconnect", ...rest }: Props) {
  return (
    <DialogButton size="sm" label={label} icon={LogOut}>
      {(close) => <Confirmation label={label} onClose={close} {...rest} />}
    </DialogButton>
  );
}

type ConfirmationProps = Props & { label: string; onClose: () => void };

function Confirmation({ label, what, consequence, disconnect, ...dialog }: ConfirmationProps) {
  const change = useChange(endpointsQuery.queryKey, disconnect, dialog.onClose);
  return (
    <FormDialog
      size="sm"
      danger
      title={`Disconnect ${what}?`}
      description={consequence}
      submitLabel={label}
      status={change}
      onSubmit={change.mutate}
      {...dialog}
    />
  );
}
