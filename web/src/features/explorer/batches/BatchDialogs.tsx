import { api, body } from "@/api/client";
import { useChange } from "@/api/useChange";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { useProject } from "@/session/access";
import { resultsKey } from "../queries";
import { type Batch, batchName, unfinishedTasks } from "./batch";

type Props = { batch: Batch; onClose: () => void };

export function useBatchParams({ id }: Batch) {
  return { path: { id }, query: { project: useProject() } };
}

export function CancelDialog({ batch, onClose }: Props) {
  const params = useBatchParams(batch);
  const cancel = useChange(resultsKey, () => body(api.POST("/api/v1/batches/{id}/cancel", { params })), onClose);
  const failed = batch.counts.failed > 0 ? `, with the ${batch.counts.failed.toLocaleString("en")} failed,` : "";
  return (
    <FormDialog
      size="sm"
      danger
      title={`Cancel the batch ${batchName(batch)}?`}
      description={`This ends its ${count(unfinishedTasks(batch), "unfinished task")}${failed} for good, and none can be retried. What has finished stays.`}
      submitLabel="Cancel the batch"
      cancelLabel="Keep it"
      status={cancel}
      onSubmit={cancel.mutate}
      onClose={onClose}
    />
  );
}

/** Ends the hold that a restore has put on a batch's writes. */
export function SendAgainDialog({ batch, onClose }: Props) {
  const params = useBatchParams(batch);
  const resume = useChange(
    resultsKey,
    () => body(api.POST("/api/v1/batches/{id}/resume", { params, body: { send_again: true } })),
    onClose,
  );
  return (
    <FormDialog
      size="sm"
      danger
      title={`Send the writes of ${batchName(batch)} without approval?`}
      description="This resumes the batch. A row that has run since the backup sends its writes a second time, under the Idempotency-Key that they had, which only some services check."
      submitLabel="Send without approval"
      status={resume}
      onSubmit={resume.mutate}
      onClose={onClose}
    />
  );
}
