import { useState } from "react";
import { changes } from "@/api/changes";
import { api, body } from "@/api/client";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { useFields } from "@/components/useFields";
import { useProject } from "@/session/access";
import { results } from "../explorer/queries";
import { type Batch, batchName, estimate, hasSpentBudget, unfinishedTasks } from "./batch";
import { BudgetFields, OtherFields, TrialField } from "./SettingsFields";
import { readSettings, settingsForm } from "./settings";

type Props = { batch: Batch; onClose: () => void };

export function useBatchParams({ id }: Batch) {
  return { path: { id }, query: { project: useProject() } };
}

/** Holds a form of a batch's settings. `changed` gives those that differ from when it was opened. */
function useSettings(batch: Batch) {
  const [opened] = useState(() => settingsForm(batch));
  const [form, bind] = useFields(opened);
  return { bind, changed: () => changes(readSettings(opened), readSettings(form)) };
}

export function SettingsDialog({ batch, onClose }: Props) {
  const params = useBatchParams(batch);
  const { bind, changed } = useSettings(batch);
  const save = useChange(results, () => body(api.PATCH("/api/v1/batches/{id}", { params, body: changed() })), onClose);
  return (
    <FormDialog
      size="lg"
      title="Batch settings"
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <OtherFields bind={bind} />
      <FieldRow>
        <TrialField bind={bind} />
        <BudgetFields bind={bind} />
      </FieldRow>
    </FormDialog>
  );
}

export function BudgetDialog({ batch, onClose }: Props) {
  const params = useBatchParams(batch);
  const { bind, changed } = useSettings(batch);
  const resume = useChange(
    results,
    // A resume would otherwise end a trial too.
    () => body(api.POST("/api/v1/batches/{id}/resume", { params, body: { try: batch.try, ...changed() } })),
    onClose,
  );
  return (
    <FormDialog
      title={hasSpentBudget(batch) ? "Resume with a new budget" : "Resume the batch"}
      description={`${sentence(batch.message)}. A budget is for the whole batch, including what it has spent. ${estimate(batch)}`}
      submitLabel="Resume"
      status={resume}
      onSubmit={resume.mutate}
      onClose={onClose}
    >
      <FieldRow>
        <BudgetFields bind={bind} />
      </FieldRow>
    </FormDialog>
  );
}

export function CancelDialog({ batch, onClose }: Props) {
  const params = useBatchParams(batch);
  const cancel = useChange(results, () => body(api.POST("/api/v1/batches/{id}/cancel", { params })), onClose);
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
    results,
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
