import { type Period, readPeriod } from "@/components/filters/periods";
import { optionalText } from "@/session/routes";

/** Which runs a page of scores is about. `batch` is the id of a check, or of a pipeline's batch. */
export type Runs = { prompt?: string; batch?: string };

/** What narrows the scores that are summed up. It lives in the URL. */
export type Filter = Runs & { within?: Period };

/** What narrows the queue. It too lives in the URL. */
export type QueueFilter = Runs & { judged?: true };

function readRuns(search: Record<string, unknown>): Runs {
  return { prompt: optionalText(search.prompt), batch: optionalText(search.batch) };
}

export function readFilter(search: Record<string, unknown>): Filter {
  return { ...readRuns(search), within: readPeriod(search.within) };
}

export function readQueueFilter(search: Record<string, unknown>): QueueFilter {
  return { ...readRuns(search), judged: String(search.judged) === "true" || undefined };
}
