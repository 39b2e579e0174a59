import { useQuery } from "@tanstack/react-query";
import { sentence } from "@/api/problem";
import { endpointsQuery } from "@/api/queries";
import { usePersonName } from "@/domain/connections/usePersonName";
import { allCalls, type Call, type Entry, isTurn, type RunSummary } from "@/domain/runs/transcript";

/** Names whom a run acts for, where that matters: it is an application's user, or a call takes a person's own login. */
export function useActsFor(summary: RunSummary, entries: Entry[]): string | undefined {
  const { data: endpoints = [] } = useQuery(endpointsQuery);
  const perPerson = endpoints.filter(({ auth }) => auth.per_person).map(({ name }) => name);
  const takesOwnLogin = (call: Call) => perPerson.includes(call.endpoint) && !call.recorded;
  const hasSuchCall =
    perPerson.length > 0 && entries.some((entry) => isTurn(entry) && allCalls(entry).some(takesOwnLogin));
  const name = usePersonName(hasSuchCall || summary.on_behalf_of ? summary : {});
  const isForNobody = !summary.member_id && !summary.on_behalf_of;
  return hasSuchCall && isForNobody ? "Nobody" : name && sentence(name);
}
