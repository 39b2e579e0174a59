// This file says which tools a binding chooses, by the same rules as the server.

import type { Schemas } from "@/api/client";
import type { Binding, BoundEndpoint } from "./document";

export type Endpoint = Schemas["Endpoint"];
export type EndpointTool = Schemas["EndpointTool"];

/** All of an endpoint's tools, its read-only ones, or a list of names and patterns. */
export type ToolSelection = NonNullable<BoundEndpoint["tools"]>;

type Named = { name: string };

export const runCode = "run_code";

/** Finds the endpoint that a binding names, by name or by id. */
export function findEndpoint(endpoints: Endpoint[] | undefined, ref: string): Endpoint | undefined {
  return endpoints?.find(({ id, name }) => name === ref || id === ref);
}

/** Reports whether an endpoint is switched on, and open to a project. */
export function isUsable({ active, projects = [] }: Endpoint, project: string): boolean {
  return active && (projects.length === 0 || projects.includes(project));
}

/**
 * Reports whether a pattern matches the whole of a name. A `*` is any text, and nothing else is special. It never goes
 * back, as a regular expression would, so a pattern with many stars is as quick as any other.
 */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) {
    return pattern === name;
  }
  if (!name.startsWith(first)) {
    return false;
  }
  let end = first.length;
  for (const piece of middle) {
    const start = name.indexOf(piece, end);
    if (start < 0) {
      return false;
    }
    end = start + piece.length;
  }
  return name.slice(end).endsWith(last);
}

/** A binding's list, read against the tools that its endpoint has now. */
export type ResolvedList<Tool> = {
  /** The tools that it chooses, each once, in the list's order. */
  tools: Tool[];
  /** The tools that each of its patterns matches. */
  patterns: Map<string, Tool[]>;
  /** Its names that are no tool's. A pattern is never among them. */
  missing: string[];
};

/** An entry with a `*` is a pattern, unless a tool has exactly that name. */
export function resolveList<Tool extends Named>(entries: string[], available: Tool[]): ResolvedList<Tool> {
  const byName = new Map(available.map((tool) => [tool.name, tool]));
  const chosen: Tool[][] = [];
  const patterns = new Map<string, Tool[]>();
  const missing: string[] = [];
  for (const entry of new Set(entries)) {
    const named = byName.get(entry);
    if (named) {
      chosen.push([named]);
    } else if (entry.includes("*")) {
      const matched = available.filter(({ name }) => matchesPattern(entry, name));
      patterns.set(entry, matched);
      chosen.push(matched);
    } else {
      missing.push(entry);
    }
  }
  return { tools: [...new Set(chosen.flat())], patterns, missing };
}

/** Returns those of an endpoint's tools that a binding chooses. */
export function selectTools<Tool extends Named & { read_only: boolean }>(
  available: Tool[],
  selection: ToolSelection = "all",
): Tool[] {
  if (Array.isArray(selection)) {
    return resolveList(selection, available).tools;
  }
  return selection === "read_only" ? available.filter(({ read_only }) => read_only) : available;
}

/** Reports whether some binding has the platform's run_code. */
export function bindsRunCode(bindings: Binding[], endpoints: Endpoint[]): boolean {
  return bindings
    .flatMap((binding) => binding.endpoints)
    .some((bound) => {
      const endpoint = findEndpoint(endpoints, bound.endpoint);
      const tool = { name: runCode, read_only: endpoint?.read_only?.[runCode] ?? true };
      return endpoint?.kind === "platform" && selectTools([tool], bound.tools).length > 0;
    });
}

/** Changes a binding, and keeps its fields in the server's order, so that a diff shows only the change. */
export function changeBinding(binding: Binding, change: Partial<Binding>): Binding {
  const { max_tool_rounds, search, from_code, max_result_bytes, ...others } = { ...binding, ...change };
  return { max_tool_rounds, search, from_code, max_result_bytes, ...others };
}
