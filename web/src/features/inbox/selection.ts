import type { Schemas } from "@/api/client";
import type { Filter } from "./filter";
import type { OpenCall } from "./queries";

/** The selected calls: some by their ids, or all that the filter matched at that moment, whether loaded or not. */
export type Chosen = { ids: ReadonlySet<string> } | { seen: Schemas["RunInboxSummary"] };

export const none: Chosen = { ids: new Set() };

/** Reports whether a call is chosen. One that has arrived since "all" was chosen is not. */
export function isChosen(chosen: Chosen, call: OpenCall): boolean {
  return "ids" in chosen ? chosen.ids.has(call.id) : call.arrival <= chosen.seen.as_of;
}

/** Says what an answer in bulk goes to: how to name it to the server, and how many calls of each status it has. */
export function resolveSelection(chosen: Chosen, calls: OpenCall[], filter: Filter) {
  const picked = calls.filter((call) => isChosen(chosen, call));
  const groups = "ids" in chosen ? picked.map(({ call }) => ({ status: call.status, calls: 1 })) : chosen.seen.groups;
  const countOf = (status?: string) =>
    groups.reduce((sum, group) => sum + (!status || group.status === status ? group.calls : 0), 0);
  const selection = "ids" in chosen ? { ids: picked.map(({ id }) => id) } : { filter, as_of: chosen.seen.as_of };
  return { selection, countOf };
}

export type Selected = ReturnType<typeof resolveSelection>;
