import type { Schemas } from "@/api/client";

export type Batch = Schemas["PipelineBatch"];

export function batchName({ name, id }: Batch): string {
  return name || id;
}

/** Counts the tasks of a batch that are waiting or in progress. */
export function openTasks({ counts }: Batch): number {
  return counts.pending + counts.in_progress;
}

/** Counts the tasks that cancelling a batch ends. Failed ones count too, as they can no longer be retried. */
export function unfinishedTasks(batch: Batch): number {
  return openTasks(batch) + batch.counts.failed;
}
