import { type Edit, type PipelineField, rootOf } from "@/domain/pipelines/document";
import { mapTemplates, type PromptDocument } from "@/domain/prompts/document";
import { pathOf, renameVariables } from "@/domain/prompts/template";
import { renameInCEL } from "./cel";

/**
 * Renames an input or a field, also in the gates and inline prompts that read it. A saved prompt is left alone. If its
 * name is among the `published`, it notes that, so that the values of moved tasks follow.
 */
export function renameValue(from: string, to: string, published: string[] = []): Edit {
  function renamed<Value extends { name: string; renamed_from?: string }>(value: Value): Value {
    const former = published.includes(from) ? from : value.renamed_from;
    return value.name === from ? { ...value, name: to, renamed_from: former === to ? undefined : former } : value;
  }
  function inVariable(variable: string) {
    const [first = ""] = pathOf(variable);
    return rootOf(variable) === from ? variable.replace(first, to) : undefined;
  }
  const inPrompt = (prompt: PromptDocument) => mapTemplates(prompt, (text) => renameVariables(text, inVariable));
  const inField = (field: PipelineField): PipelineField => ({
    ...renamed(field),
    prompt: typeof field.prompt === "object" ? inPrompt(field.prompt) : field.prompt,
  });

  return (pipeline) => ({
    ...pipeline,
    inputs: pipeline.inputs.map(renamed),
    nodes: pipeline.nodes.map((node) => ({
      ...node,
      fields: node.fields?.map(inField),
      branches: node.branches?.map((branch) => ({
        ...branch,
        when: branch.when && renameInCEL(branch.when, from, to),
      })),
    })),
  });
}
