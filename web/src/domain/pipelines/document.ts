import type { Schemas } from "@/api/client";
import { type PromptDocument, starter, variablesOf } from "@/domain/prompts/document";
import { pathOf } from "@/domain/prompts/template";

export type Pipeline = Schemas["PipelineDocument"];
export type PipelineVersion = Schemas["PipelineVersion"];
export type PipelineInput = Schemas["PipelineInput"];
export type PipelineNode = Schemas["PipelineNode"];
export type PipelineField = Schemas["PipelineField"];
export type Branch = Schemas["PipelineBranch"];
export type Position = Schemas["PipelinePosition"];
export type FieldType = PipelineField["type"];

/** A change to a pipeline. It returns a new one, and shares whatever it leaves alone. */
export type Edit = (pipeline: Pipeline) => Pipeline;

/** What is open in the Builder, by index: a field of a node, a node, or the pipeline itself if both are absent. */
export type Selection = { node?: number; field?: number };

/** A value that a prompt or a gate can read. */
export type Variable = { name: string; type: FieldType | "file" };

/** The target that finishes a task. No node may have this id. */
export const end = "end";
/** The variable that holds the reason why a review has sent a task back. */
export const reviewReason = "review_reason";

const valueName = /^[\p{L}_][\p{L}\p{M}\p{N}_-]*$/u;

/**
 * Returns the input or the field that a variable reads, by the server's rule: `order` for `order.lines.0`, and
 * `customer_name` for `Customer Name`.
 */
export function rootOf(variable: string): string {
  const [first = ""] = pathOf(variable);
  if (valueName.test(first)) {
    return first;
  }
  const name = first.toLowerCase().replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  return valueName.test(name) ? name : `_${name}`;
}

/** Returns where a task can go from a node, other than by failing a review. */
export function successors({ next = end, branches = [] }: PipelineNode): string[] {
  return [next, ...branches.map((branch) => branch.next)];
}

/** Returns the nodes from which a task can get to one, in the document's order. */
export function nodesBefore({ nodes }: Pipeline, id: string): PipelineNode[] {
  const found = new Set([id]);
  for (const later of found) {
    for (const node of nodes.filter((node) => successors(node).includes(later))) {
      found.add(node.id);
    }
  }
  return nodes.filter((node) => node.id !== id && found.has(node.id));
}

/** Reports whether a task waits at a node for a tasker or a reviewer. */
export function needsPerson({ kind, fields = [] }: PipelineNode): boolean {
  return kind === "review" || fields.some(({ source }) => source === "input");
}

export function inputVariable({ name, type = "text" }: PipelineInput): Variable {
  return { name, type: type === "text" ? "long_text" : type };
}

/** Returns what a node's gate, or its field at an index, may read. */
export function variablesAt(pipeline: Pipeline, node: PipelineNode, field = 0): Variable[] {
  return [
    ...pipeline.inputs.map(inputVariable),
    ...nodesBefore(pipeline, node.id).flatMap(({ fields = [] }) => fields),
    ...(node.fields ?? []).slice(0, field),
    { name: reviewReason, type: "long_text" },
  ];
}

/** Returns the inputs and fields that a prompt reads. */
export function readsOf(prompt: PromptDocument | undefined): string[] {
  return prompt ? [...new Set(variablesOf(prompt).map(rootOf))] : [];
}

/** Returns the names that no new input or field may have. */
export function takenNames({ inputs, nodes }: Pipeline): string[] {
  const values = [...inputs, ...nodes.flatMap(({ fields = [] }) => fields)];
  return [reviewReason, "secrets", ...values.map(({ name }) => name)];
}

export function takenIDs({ nodes }: Pipeline): string[] {
  return [end, ...nodes.map(({ id }) => id)];
}

/** Returns `stem`, or the first of `stem_2`, `stem_3` and so on that is not taken. */
export function freeName(stem: string, taken: string[]): string {
  let name = stem;
  for (let n = 2; taken.includes(name); n++) {
    name = `${stem}_${n}`;
  }
  return name;
}

/** Says why a name cannot be given to a node, an input or a field, by the server's rule. */
export function nameFault(name: string, taken: string[]): string | undefined {
  if (!/^[\p{L}_][\p{L}\p{M}\p{N}_-]{0,63}$/u.test(name)) {
    return "Start with a letter, and use up to 64 letters, digits, _ and -.";
  }
  return taken.includes(name) ? `${name} is taken.` : undefined;
}

/** Returns a prompt to start a field with, which reads the first input. */
export function starterPrompt(model: string, input = "question"): PromptDocument {
  const { messages } = starter("", model);
  return { model, messages: messages.with(-1, { role: "user", content: `{{${input}}}` }) };
}

/** Returns an input for each name that a prompt reads and that is not taken. One that is read in parts is JSON. */
export function inputsFor(prompt: PromptDocument, taken: string[]): PipelineInput[] {
  const readInParts = variablesOf(prompt)
    .filter((variable) => pathOf(variable).length > 1)
    .map(rootOf);
  return readsOf(prompt)
    .filter((name) => !taken.includes(name))
    .map((name) => (readInParts.includes(name) ? { name, type: "json" } : { name }));
}

/** Returns a pipeline of one LLM field, whose inputs are a prompt's variables. The field holds `source`. */
export function fromPrompt(name: string, prompt: PromptDocument, source: PromptDocument | string = prompt): Pipeline {
  const inputs = inputsFor(prompt, [reviewReason]);
  const names = inputs.map(({ name }) => name);
  const field: PipelineField = { name: freeName("answer", names), type: "long_text", source: "llm", prompt: source };
  return { name, inputs, nodes: [{ id: "subtask", kind: "subtask", fields: [field] }] };
}
