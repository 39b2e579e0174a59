import type { Schemas } from "@/api/client";
import type { TaskFilter } from "../filters";

type Tally = Pick<Schemas["PipelineBatch"], "id" | "total" | "counts">;

/** Counts a filter's tasks from the batches' counts. It returns undefined for a filter that those cannot answer. */
export function totalOf({ batch, status, ...others }: TaskFilter, batches: Tally[]): number | undefined {
  if (Object.values(others).some(Boolean)) {
    return undefined;
  }
  return batches
    .filter(({ id }) => !batch || id === batch)
    .reduce((sum, { total, counts }) => sum + (status ? counts[status] : total), 0);
}
