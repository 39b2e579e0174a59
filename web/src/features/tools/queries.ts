import { queryOptions } from "@tanstack/react-query";
import { allItems, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import type { Tool } from "./toolForm";

export type ProjectTool = Schemas["PromptProjectTool"];

export function toolsQuery(project: string) {
  return queryOptions({
    queryKey: ["tools", project],
    queryFn: () => allItems((page) => exactAPI.GET("/api/v1/tools", { params: { query: { project, ...page } } })),
  });
}

/** Returns a tool in Toolroom's own form, with each literal credential turned into a secret, or throws its fault. */
export function checkTool(project: string, tool: unknown, signal?: AbortSignal): Promise<Tool> {
  return body(exactAPI.POST("/api/v1/checks/tool", { params: { query: { project } }, body: tool as Tool, signal }));
}

export function definitionOf({ id, name, created_at, updated_at, captured, ...tool }: ProjectTool): Tool {
  return tool;
}
