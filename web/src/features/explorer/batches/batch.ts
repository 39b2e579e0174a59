import type { Schemas } from "@/api/client";

export type Batch = Schemas["PipelineBatch"];

export function batchName({ name, id }: Batch): string {
  return name || id;
}

export function openTasks({ counts }: Batch): number {
  return counts.pending + counts.in_progress;
}

/** Counts those that a cancellation ends: failed ones too, as they can no longer be retried. */
export function unfinishedTasks(batch: Batch): number {
  return openTasks(batch) + batch.counts.failed;
}
