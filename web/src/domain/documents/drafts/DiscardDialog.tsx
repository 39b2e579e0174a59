import { FormDialog } from "@/components/FormDialog";

type Props = { version: number; onDiscard: () => void; onClose: () => void };

export function DiscardDialog({ version, onDiscard, onClose }: Props) {
  function discard() {
    onDiscard();
    onClose();
  }
  return (
    <FormDialog
      danger
      size="sm"
      title="Discard the draft?"
      description={version > 0 ? `You go back to version ${version}.` : "You start afresh."}
      submitLabel="Discard"
      onSubmit={discard}
      onClose={onClose}
    />
  );
}
