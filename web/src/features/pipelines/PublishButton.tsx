import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { hasStatus, Problem } from "@/api/problem";
import { Button } from "@/components/Button";
import { toast, toastError } from "@/components/Toast";
import { ConflictDialog } from "@/domain/documents/drafts/ConflictDialog";
import type { PipelineVersion } from "@/domain/pipelines/document";
import { pipelineQuery } from "@/domain/pipelines/queries";
import { useProject } from "@/session/access";
import { useBuilding } from "./context";
import { describeFault, placeOf } from "./faults";
import { countUnfinished, MoveDialog } from "./MoveDialog";
import type { Origin, PipelineDraft } from "./usePipelineDraft";

/** Publishes the draft, and then offers to move the unfinished tasks to it. */
export function PublishButton({ origin, draft }: { origin: Origin; draft: PipelineDraft }) {
  const project = useProject();
  const client = useQueryClient();
  const navigate = useNavigate();
  const { pipeline, open } = useBuilding();
  const [dialog, setDialog] = useState<"overwrite" | "move">();
  const close = () => setDialog(undefined);
  const isNew = origin.version === 0;

  function onSuccess({ name, version }: PipelineVersion) {
    toast(`Published version ${version}`);
    if (isNew) {
      navigate({ to: "/pipelines/$name/builder", params: { name }, replace: true });
    } else {
      countUnfinished(project, name).then((tasks) => tasks > 0 && setDialog("move"), toastError);
    }
  }

  function onError(error: Error, { base }: { base: number }) {
    const latest = client.getQueryData(pipelineQuery(project, pipeline.name).queryKey);
    if (hasStatus(error, 409) && latest?.id === origin.id && latest.version > base) {
      return setDialog("overwrite");
    }
    if (!(error instanceof Problem) || !error.field) {
      return toastError(error);
    }
    open(placeOf(error.field));
    if (error.field !== "name" || !isNew) {
      toastError(new Error(describeFault(pipeline, { location: error.field, message: error.reason })));
    }
  }

  function publish(base: number) {
    close();
    draft.publish.mutate({ document: pipeline, base }, { onSuccess, onError });
  }

  return (
    <>
      <Button
        variant="primary"
        disabled={!draft.edited && !isNew}
        busy={draft.publish.isPending}
        onClick={() => publish(draft.base)}
      >
        Publish
      </Button>
      {dialog === "move" && <MoveDialog origin={origin} onClose={close} />}
      {dialog === "overwrite" && (
        <ConflictDialog
          verb="Publish"
          latest={origin}
          mine={pipeline}
          onOverwrite={() => publish(origin.version)}
          onDiscard={draft.discard}
          onClose={close}
        />
      )}
    </>
  );
}
