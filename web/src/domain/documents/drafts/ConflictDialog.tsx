import { lazy, Suspense } from "react";
import { Button } from "@/components/Button";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { Loading } from "@/components/States";
import type { Stored } from "./useDocumentDraft";

const DocumentDiff = lazy(async () => ({ default: (await import("../DocumentDiff")).DocumentDiff }));

const participles = { Save: "saved", Publish: "published" };

type Props = {
  verb: keyof typeof participles;
  latest: Stored<object>;
  mine: object;
  onOverwrite: () => void;
  onDiscard: () => void;
  onClose: () => void;
};

/** Shows what a draft would change of a version that its author has not seen. */
export function ConflictDialog({ verb, latest: { version, document }, mine, onOverwrite, onDiscard, onClose }: Props) {
  function discard() {
    onDiscard();
    onClose();
  }
  return (
    <Dialog
      size="lg"
      title={`Version ${version} was ${participles[verb]} in the meantime`}
      description={`Red lines are only in version ${version}, which stays in the history. Green ones are only in your draft.`}
      onClose={onClose}
    >
      <DialogBody>
        <Suspense fallback={<Loading />}>
          <DocumentDiff before={document} after={mine} />
        </Suspense>
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Keep editing</Button>
        <Button onClick={discard}>Discard my draft</Button>
        <Button variant="primary" onClick={onOverwrite}>
          {verb} mine as version {version + 1}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
