import { Ban } from "lucide-react";
import { api } from "@/api/client";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { count } from "@/components/format";
import { ControlButtons } from "@/domain/batches/ControlButtons";
import { type Controls, uploadKind } from "@/domain/batches/kind";
import { resultsKey } from "../queries";
import { CancelDialog, useBatchParams } from "./BatchDialogs";
import { type Batch, batchName, openTasks } from "./batch";

/** What an owner can do to a batch as it stands. */
export function BatchActions({ batch }: { batch: Batch }) {
  const params = useBatchParams(batch);
  const controls: Controls = {
    stale: resultsKey,
    pause: () => api.POST("/api/v1/batches/{id}/pause", { params }),
    resume: (body) => api.POST("/api/v1/batches/{id}/resume", { params, body }),
    retry: () => api.POST("/api/v1/batches/{id}/retry", { params, body: {} }),
    save: (body) => api.PATCH("/api/v1/batches/{id}", { params, body }),
  };
  return (
    <>
      <ControlButtons batch={batch} kind={uploadKind} controls={controls} size="sm" />
      {openTasks(batch) > 0 ? (
        <DialogButton iconOnly label="Cancel the batch" icon={Ban}>
          {(close) => <CancelDialog batch={batch} onClose={close} />}
        </DialogButton>
      ) : (
        <DeleteButton
          what={`the batch ${batchName(batch)}`}
          consequence={`This deletes its ${count(batch.total, "task")}, with their values and reviews. Their runs stay.`}
          stale={resultsKey}
          remove={() => api.DELETE("/api/v1/batches/{id}", { params })}
        />
      )}
    </>
  );
}
