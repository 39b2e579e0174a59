import { isObject } from "@/components/code/json";
import { type PromptDocument, variablePattern } from "../prompts/document";
import { type Edit, type PipelineField, rootOf } from "./document";

/** CEL's strings and members, which are passed over, and its identifiers, which are captured. */
const celToken =
  /\b[rR](?:"[^"]*"|'[^']*')|[bB]?("""|'''|"|')(?:\\.|[^\\])*?\1|\.\s*\w+|\d\w*|([\p{L}_][\p{L}\p{N}_]*)(?![\p{L}\p{N}_]|\s*\()/gsu;

function mapText<Value>(value: Value, change: (text: string) => string): Value {
  if (Array.isArray(value)) {
    return value.map((item) => mapText(item, change)) as Value;
  }
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, change)])) as Value;
  }
  return typeof value === "string" ? (change(value) as Value) : value;
}

/** Renames an input or a field, also in the gates and inline prompts that read it. A saved prompt is left alone. */
export function renameValue(from: string, to: string): Edit {
  const renamed = (name: string) => (name === from ? to : name);
  const inTemplate = (text: string) =>
    text.replace(variablePattern, (whole, variable: string) =>
      rootOf(variable) === from ? `{{${to}${variable.slice(from.length)}}}` : whole,
    );
  const inPrompt = (prompt: PromptDocument): PromptDocument => ({
    ...prompt,
    messages: mapText(prompt.messages, inTemplate),
    bindings: mapText(prompt.bindings, inTemplate),
  });
  const inField = (field: PipelineField): PipelineField => ({
    ...field,
    name: renamed(field.name),
    prompt: typeof field.prompt === "object" ? inPrompt(field.prompt) : field.prompt,
  });
  const inCEL = (text?: string) => text?.replace(celToken, (whole, _quote, name) => (name === from ? to : whole));

  return (pipeline) => ({
    ...pipeline,
    inputs: pipeline.inputs.map((input) => ({ ...input, name: renamed(input.name) })),
    nodes: pipeline.nodes.map((node) => ({
      ...node,
      fields: node.fields?.map(inField),
      branches: node.branches?.map((branch) => ({ ...branch, when: inCEL(branch.when) })),
    })),
  });
}
