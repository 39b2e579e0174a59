import { api, body } from "@/api/client";
import { everything, useChange } from "@/api/useChange";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { toast } from "@/components/Toast";
import { useProject } from "@/shell/access";
import type { Origin } from "./usePipelineDraft";

export async function countUnfinished(project: string, ref: string): Promise<number> {
  const params = { path: { ref }, query: { project } };
  const { counts } = await body(api.GET("/api/v1/pipelines/{ref}/stats", { params }));
  return counts.pending + counts.in_progress + counts.failed;
}

export function MoveDialog({ origin: { document, version }, onClose }: { origin: Origin; onClose: () => void }) {
  const params = { path: { ref: `${document.name}@${version}` }, query: { project: useProject() } };
  const move = useChange(
    everything,
    () => body(api.POST("/api/v1/pipelines/{ref}/tasks/move", { params, body: {} })),
    ({ changed, skipped }) => {
      const others = skipped > 0 ? ` and passed over ${skipped.toLocaleString("en")}` : "";
      toast(`Moved ${count(changed, "task")} to version ${version}${others}`);
      onClose();
    },
  );
  return (
    <FormDialog
      size="sm"
      title={`Move unfinished tasks to version ${version}?`}
      description="Otherwise they finish on the version that they have. Their values stay. A task is passed over if its node or its inputs do not fit this version, or if someone would lose their claim on it."
      submitLabel="Move tasks"
      cancelLabel="Not now"
      status={move}
      onSubmit={move.mutate}
      onClose={onClose}
    />
  );
}
