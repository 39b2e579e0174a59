import { sameJSON } from "@/api/json";
import { definitionOf, type ProjectTool } from "@/domain/tools/queries";
import type { Tool } from "@/domain/tools/toolForm";

/** A prompt or a toolset. */
export type WithTools = { tools?: Tool[] };

/** Reports whether a tool is a link that runs its own definition, whatever the project has. */
export function isCopy(tool: Tool): boolean {
  return Boolean(tool.link && tool.definition);
}

/** Reports whether a link names whichever version of its tool is the latest. */
export function followsLatest({ link = "" }: Tool): boolean {
  return !link.includes("@") || link.endsWith("@latest");
}

export function withoutLink({ link, ...tool }: Tool): Tool {
  return tool;
}

/** The versions of project tools, by the links that name them: `name`, `name@3` or `name@label`. */
export type LinkTargets = Map<string, ProjectTool>;

/** Returns a link together with the definition of the version that it names. */
export function copyOf(link: string, target: ProjectTool): Tool {
  return { link, ...definitionOf(target) };
}

/** Compares a document's copy of a tool with the version of the project's tool that its link names. */
export function copyStatus(copy: Tool, targets: LinkTargets): "current" | "changed" | "deleted" {
  const { link = "" } = copy;
  const target = targets.get(link);
  if (!target) {
    return "deleted";
  }
  return sameJSON(copyOf(link, target), copy) ? "current" : "changed";
}

/** Replaces each bare link of a document with the copy that has the same link, if there is one. */
export function withCopies<Document extends WithTools>(document: Document, copies: Tool[]): Document {
  function copied(tool: Tool): Tool {
    if (!tool.link || isCopy(tool)) {
      return tool;
    }
    return copies.find(({ link }) => link === tool.link) ?? tool;
  }
  return document.tools?.some((tool) => copied(tool) !== tool)
    ? { ...document, tools: document.tools.map(copied) }
    : document;
}
