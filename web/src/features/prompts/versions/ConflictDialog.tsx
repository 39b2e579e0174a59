import { Button } from "@/components/Button";
import { Diff } from "@/components/code/Diff";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import type { PromptDocument, Version } from "../document";
import { toYAML } from "../yaml";

type Props = { latest: Version; mine: PromptDocument; onSave: () => void; onDiscard: () => void; onClose: () => void };

/** Shows what a draft would change of a version that its author has not seen. */
export function ConflictDialog({ latest, mine, onSave, onDiscard, onClose }: Props) {
  return (
    <Dialog
      size="lg"
      title={`Version ${latest.version} was saved in the meantime`}
      description={`Red lines are only in version ${latest.version}, and green ones only in your draft. If you save yours, version ${latest.version} stays in the history.`}
      onClose={onClose}
    >
      <DialogBody>
        <Diff before={toYAML(latest.document)} after={toYAML(mine)} />
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Keep editing</Button>
        <Button
          onClick={() => {
            onDiscard();
            onClose();
          }}
        >
          Discard my draft
        </Button>
        <Button variant="primary" onClick={onSave}>
          Save mine as version {latest.version + 1}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
