import { useQuery } from "@tanstack/react-query";
import { printJSON } from "@/api/json";
import { isModelName, modelQuery } from "@/domain/models/queries";
import type { Tool } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import type { PromptSetup } from "../document";
import { type ModelLimits, type SearchReason, searchReasons, sizeOf, type ToolsSize } from "../toolCost";
import { useLinkTargets } from "../useLinkTargets";
import type { BoundTools } from "./useBoundTools";

export type Cost = { size: ToolsSize; limits: ModelLimits; searched?: SearchReason };

/** Returns what each binding's tools cost with the prompt's model, or nothing for one whose tools are not all known. */
export function useBindingCosts(
  { model = "", tools = [], bindings = [] }: Partial<Pick<PromptSetup, "model" | "tools" | "bindings">>,
  boundTools: BoundTools[],
): (Cost | undefined)[] {
  const { data } = useQuery({ ...modelQuery(useProject(), model), enabled: bindings.length > 0 && isModelName(model) });
  const limits = { maxTools: data?.max_tools, contextWindow: data?.context_window ?? undefined };
  const own = useOwnSize(tools);
  const groups = boundTools.map((lists, i) => ({
    ...sizeOf(lists.flatMap((list) => list ?? [])),
    search: bindings[i]?.search,
  }));
  const [, ...reasons] = searchReasons([own, ...groups], limits);
  return groups.map((size, i) => (boundTools[i]?.every(Boolean) ? { size, limits, searched: reasons[i] } : undefined));
}

const charactersPerToken = 4;

/** The prompt's own tools count toward the model's limits too. The server gives no estimate of them, so this is rough. */
function useOwnSize(tools: Tool[]): ToolsSize {
  const targets = useLinkTargets(tools);
  const definitions = tools.map(({ definition, link = "" }) => definition ?? targets?.get(link)?.definition);
  return sizeOf(definitions.map((definition) => ({ tokens: printJSON(definition).length / charactersPerToken })));
}
