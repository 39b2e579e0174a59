import { queryOptions } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { matching } from "@/components/filters/search";

export type Searchable = { name: string; description: string };

/** Asks for the best tools for a text, in the order that a model would get. Without `endpoint`, all are searched. */
export function toolSearchQuery(query: { project: string; q: string; limit: number; endpoint?: string }) {
  return queryOptions({
    queryKey: ["endpoints", "tool-search", query],
    queryFn: async ({ signal }) => (await body(api.GET("/api/v1/tool-search", { params: { query }, signal }))).items,
  });
}

/**
 * Returns the tools for a search: those that the server has ranked, by name and best first, and then any others that
 * hold all its words. A single word may be a partly typed name, so the tools whose names hold it come first.
 */
export function findTools<Tool extends Searchable>(tools: Tool[], search: string, ranked: string[] = []): Tool[] {
  const text = search.trim().toLowerCase();
  if (text === "") {
    return tools;
  }
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const found = [
    ...ranked.flatMap((name) => byName.get(name) ?? []),
    ...matching(tools, text, ({ name, description }) => `${name} ${description}`),
  ];
  const exact = found.filter(({ name }) => name.toLowerCase() === text);
  const partial = /\s/.test(text) ? [] : found.filter(({ name }) => name.toLowerCase().includes(text));
  return [...new Set([...exact, ...partial, ...found])];
}
