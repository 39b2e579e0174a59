import type { Schemas } from "@/api/client";
import { optionalText } from "@/session/routes";

/** What narrows the inbox. It lives in the URL. */
export type Filter = Schemas["RunInboxFilter"];

export const kinds = ["needs_approval", "needs_response", "outcome_unknown", "needs_login"] as const;

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    status: kinds.find((kind) => kind === search.status),
    tool: optionalText(search.tool),
    endpoint: optionalText(search.endpoint),
    pipeline: optionalText(search.pipeline),
    batch: optionalText(search.batch),
    task: optionalText(search.task),
    prompt: optionalText(search.prompt),
    toolset: optionalText(search.toolset),
    run: optionalText(search.run),
  };
}
