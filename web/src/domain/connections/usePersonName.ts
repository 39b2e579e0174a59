import { useQuery } from "@tanstack/react-query";
import { peopleQuery } from "@/api/queries";

/** A member of the org, or a user of an application. */
export type Person = { member_id?: string; on_behalf_of?: string };

/** Names a user of an application so that they cannot be taken for a member. */
export function nameUser(name: string): string {
  return `the application's user “${name}”`;
}

/**
 * Returns a person's name, for within a sentence. It is undefined for nobody, and while the members are loading. A
 * member who has been removed, or is in none of the viewer's projects, has no name to show.
 */
export function usePersonName({ member_id, on_behalf_of }: Person): string | undefined {
  const people = useQuery({ ...peopleQuery, enabled: Boolean(member_id) });
  if (on_behalf_of) {
    return nameUser(on_behalf_of);
  }
  if (!member_id || people.isPending) {
    return undefined;
  }
  return people.data?.find(({ id }) => id === member_id)?.name ?? "another person";
}
