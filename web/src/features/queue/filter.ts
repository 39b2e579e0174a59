import { optionalText } from "@/session/routes";

/** What narrows the queue, and so what comes next. It lives in the URL. */
export type Filter = { kind?: "subtask" | "review"; pipeline?: string };

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    kind: (["subtask", "review"] as const).find((kind) => kind === search.kind),
    pipeline: optionalText(search.pipeline),
  };
}
