import type { Schemas } from "@/api/client";
import { count } from "@/components/format";

export type Change = Schemas["PipelineChange"];
type Target = Schemas["PipelineTaskFilter"];

const idsPerRequest = 1000;

/** Splits ids among as many requests as they need. No ids make no request, as an empty filter would be all tasks. */
export function targetsOf(ids: string[]): Target[] {
  return Array.from({ length: Math.ceil(ids.length / idsPerRequest) }, (_, i) => ({
    ids: ids.slice(i * idsPerRequest, (i + 1) * idsPerRequest),
  }));
}

/** Applies a change to each target in turn, and adds up what was changed and skipped. */
export async function changeAll(targets: Target[], change: (target: Target) => Promise<Change>): Promise<Change> {
  const total: Change = { changed: 0, skipped: 0, reasons: [] };
  for (const target of targets) {
    const { changed, skipped, reasons } = await change(target);
    total.changed += changed;
    total.skipped += skipped;
    for (const more of reasons) {
      const known = total.reasons.find(({ reason }) => reason === more.reason);
      if (known) {
        known.tasks += more.tasks;
      } else {
        total.reasons.push(more);
      }
    }
  }
  return total;
}

/** Gives "Retried 3 tasks, and skipped 2." */
export function report(done: string, { changed, skipped }: Change): string {
  return `${done} ${count(changed, "task")}${skipped > 0 ? `, and skipped ${skipped.toLocaleString("en")}` : ""}.`;
}
