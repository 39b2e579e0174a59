import { api, body } from "@/api/client";
import { allQueries, useChange } from "@/api/useChange";
import { Dialog, DialogBody, DialogCancel, DialogFooter } from "@/components/Dialog";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { toast } from "@/components/Toast";
import { SkipReasons } from "@/domain/pipelines/Skipped";
import { useProject } from "@/session/access";
import type { StoredPipeline } from "./usePipelineDraft";

export async function countUnfinished(project: string, ref: string): Promise<number> {
  const params = { path: { ref }, query: { project } };
  const { counts } = await body(api.GET("/api/v1/pipelines/{ref}/stats", { params }));
  return counts.pending + counts.in_progress + counts.failed;
}

/** Offers to move a pipeline's unfinished tasks to a version, and then lists any that were skipped. */
export function MoveDialog({
  stored: { document, version },
  onClose,
}: {
  stored: StoredPipeline;
  onClose: () => void;
}) {
  const params = { path: { ref: `${document.name}@${version}` }, query: { project: useProject() } };
  const moved = (tasks: number) => `Moved ${count(tasks, "task")} to version ${version}`;
  const move = useChange(
    allQueries,
    () => body(api.POST("/api/v1/pipelines/{ref}/tasks/move", { params, body: {} })),
    ({ changed, skipped }) => {
      if (skipped === 0) {
        toast(moved(changed));
        onClose();
      }
    },
  );
  if (move.data?.skipped) {
    return (
      <Dialog
        title={moved(move.data.changed)}
        description={`It passed over ${count(move.data.skipped, "task")}.`}
        onClose={onClose}
      >
        <DialogBody>
          <SkipReasons pipeline={document.name} change={move.data} />
        </DialogBody>
        <DialogFooter>
          <DialogCancel>Done</DialogCancel>
        </DialogFooter>
      </Dialog>
    );
  }
  return (
    <FormDialog
      size="sm"
      title={`Move unfinished tasks to version ${version}?`}
      description="Otherwise they finish on the version that they have. Their values follow, under any new name or type. A task is passed over if it does not fit this version, or if someone would lose their claim on it."
      submitLabel="Move tasks"
      cancelLabel="Not now"
      status={move}
      onSubmit={move.mutate}
      onClose={onClose}
    />
  );
}
