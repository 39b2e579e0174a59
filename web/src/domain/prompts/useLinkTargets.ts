import { useQueries, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { hasStatus } from "@/api/problem";
import { getTool, toolsQuery } from "@/domain/tools/queries";
import type { Tool } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import type { LinkTargets } from "./links";

/**
 * Returns what links stand for now: the name of each project tool, and those links of `tools` that name a version or a
 * label. It returns nothing until all are known, so that a missing one is truly gone.
 */
export function useLinkTargets(tools: Tool[]): LinkTargets | undefined {
  const project = useProject();
  const { data: latest } = useQuery(toolsQuery(project));
  const links = [...new Set(tools.flatMap(({ link }) => (link?.includes("@") ? [link] : [])))];
  const selected = useQueries({
    queries: links.map((link) => ({ queryKey: ["tools", project, link], queryFn: () => findTarget(project, link) })),
    combine: (results) => (results.every(({ data }) => data) ? results.flatMap(({ data = [] }) => data) : undefined),
  });
  return useMemo(
    () => latest && selected && new Map([...latest.map((tool) => [tool.name, tool] as const), ...selected]),
    [latest, selected],
  );
}

/** Returns the link's entry in `LinkTargets`, or none if the project has no such version. */
async function findTarget(project: string, link: string) {
  try {
    return [[link, await getTool(project, link)] as const];
  } catch (error) {
    if (hasStatus(error, 404)) {
      return [];
    }
    throw error;
  }
}
