import { useQueries, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { endpointsQuery, endpointToolsQuery } from "@/api/queries";
import { type EndpointTool, findEndpoint, selectTools } from "../bindings";
import type { Binding } from "../document";

/** An endpoint's list may take megabytes, so it is not loaded again each time that the window gets the focus. */
const staleTime = 60_000;

/** The tools that one binding chooses now, for each of its endpoints. They are undefined where they are not known. */
export type BoundTools = (EndpointTool[] | undefined)[];

function listsOf(results: { data?: EndpointTool[] }[]) {
  return results.map(({ data }) => data);
}

/** Returns the tools of each binding. */
export function useBoundTools(bindings: Binding[] | undefined): BoundTools[] {
  const { data: endpoints } = useQuery({ ...endpointsQuery, enabled: Boolean(bindings?.length) });
  const ids = useMemo(() => {
    const bound = bindings?.flatMap((binding) => binding.endpoints) ?? [];
    return [...new Set(bound.flatMap(({ endpoint }) => findEndpoint(endpoints, endpoint)?.id ?? []))];
  }, [bindings, endpoints]);
  const lists = useQueries({ queries: ids.map((id) => ({ ...endpointToolsQuery(id), staleTime })), combine: listsOf });

  return useMemo(() => {
    const toolsOf = (binding: Binding) =>
      binding.endpoints.map(({ endpoint, tools }) => {
        const available = lists[ids.indexOf(findEndpoint(endpoints, endpoint)?.id ?? "")];
        // An endpoint that has no tools may be one whose tools are yet to be discovered.
        return available?.length ? selectTools(available, tools) : undefined;
      });
    return bindings?.map(toolsOf) ?? [];
  }, [bindings, endpoints, ids, lists]);
}
