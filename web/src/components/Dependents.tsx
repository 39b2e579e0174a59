import type { UseQueryResult } from "@tanstack/react-query";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import styles from "./Dependents.module.css";
import { count } from "./format";
import { Notice } from "./Notice";
import { Loaded } from "./States";

const mostShown = 20;

/** Names what an action is about to cut off, if there is anything. `title` says what becomes of those things. */
export function Dependents({ title, query }: { title: string; query: UseQueryResult<string[]> }) {
  return <Loaded query={query}>{(names) => <DependentsNotice title={title} names={names} />}</Loaded>;
}

/** Dependents, for names that are known already. */
export function DependentsNotice({ title, names }: { title: string; names: string[] }) {
  return (
    names.length > 0 && (
      <Notice tone="warning" title={title}>
        <ul className={styles.names}>
          {names.slice(0, mostShown).map((name, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat
            <li key={i}>{name}</li>
          ))}
          {names.length > mostShown && <li>And {count(names.length - mostShown, "other")}</li>}
        </ul>
      </Notice>
    )
  );
}

/**
 * Dependents that are fetched each time a dialog opens, as a list from a moment ago may lack something. `of` is the id
 * of the thing that they depend on.
 */
export function FreshDependents({ title, of, find }: { title: string; of: string; find: () => Promise<string[]> }) {
  const query = useQuery({ queryKey: ["cut off", of], queryFn: find, gcTime: 0, staleTime: 0 });
  return <Dependents title={title} query={query} />;
}

/** Names the documents that the server has found to use a secret or a provider. */
export function nameUses({ items }: { items: Schemas["ImpactDependent"][] }): string[] {
  return items.map(({ kind, name, version, field, project }) => {
    const thing = `${kind} ${name}${version ? `@${version}` : ""}`;
    return `The ${field ? `field ${field} of the ${thing}` : thing}, in ${project}`;
  });
}
