import { useQuery } from "@tanstack/react-query";
import { endpointsQuery } from "@/api/queries";
import { type Person, usePersonName } from "@/domain/connections/usePersonName";
import { useAccess } from "@/session/access";
import type { Call } from "./transcript";

/** Names the person under whose own login a call would be sent, unless that is whoever looks. */
export function useOthersLogin(call: Call, actsFor: Person): string | undefined {
  const { session } = useAccess();
  const isAnother = Boolean(actsFor.on_behalf_of || (actsFor.member_id && actsFor.member_id !== session.person?.id));
  const { data: endpoints } = useQuery({ ...endpointsQuery, enabled: isAnother });
  const applies = isAnother && endpoints?.some(({ name, auth }) => name === call.endpoint && auth.per_person);
  const name = usePersonName(applies ? actsFor : {});
  return applies ? (name ?? "another person") : undefined;
}

/** Says why such a call has no Edit button. */
export function OthersLogin({ name }: { name: string }) {
  return <p className="muted">It is sent as {name}, with their own account, so nobody else can edit it.</p>;
}
