import { FormDialog } from "@/components/FormDialog";

type Props = { version: number; onDiscard: () => void; onClose: () => void };

/** Asks before a draft is discarded. `version` is the one that the editor goes back to, or 0 if none is stored. */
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
