import type { Schemas } from "@/api/client";
import { tryJSON } from "@/api/json";
import type { FormField } from "@/domain/assignments/answer";
import {
  inputVariable,
  nodesBefore,
  type Pipeline,
  type PipelineField,
  type PipelineNode,
  reviewReason,
  type Variable,
} from "@/domain/pipelines/document";

/** The row that the author has made up, as it was typed. */
export type Sample = Record<string, string>;

/** Returns the value that typed text stands for. What is not of the type stays text. */
export function readValue(type: Variable["type"], text: string): unknown {
  return ["boolean", "number", "rating", "json"].includes(type) ? (tryJSON(text) ?? text) : text;
}

function sampled(sample: Sample, { name, type }: Variable): unknown {
  return Object.hasOwn(sample, name) && sample[name] ? readValue(type, sample[name]) : undefined;
}

/** Puts a field in a pipeline of its own, so that a fault elsewhere does not keep it from being tried. */
export function trialOf(
  field: PipelineField,
  variables: Variable[],
  sample: Sample,
  files: Record<string, Schemas["RunInputFile"] | null> = {},
): Schemas["PipelineTrial"] {
  const reads = variables.filter(({ type }) => type !== "file");
  const inputs = [
    ...reads.filter(({ name }) => name !== reviewReason).map(({ name }) => ({ name })),
    ...Object.keys(files).map((name) => ({ name, type: "file" as const })),
  ];
  return {
    pipeline: { name: "trial", inputs, nodes: [{ id: "trial", kind: "subtask", fields: [field] }] },
    field: field.name,
    values: { ...Object.fromEntries(reads.map((variable) => [variable.name, sampled(sample, variable)])), ...files },
  };
}

/** Returns a pipeline's field as the queue's form would get it. */
export function formField({ name, label, type, optional = false, options, max = 5, schema }: PipelineField): FormField {
  const scale = type === "rating" ? Math.min(Number(String(max)) || 5, 100) : undefined;
  return { name, label: label || name, type, use: "fill", optional, options, max: scale, schema, value: null };
}

function example({ name, type, options }: Variable & { options?: string[] }): unknown {
  const examples = { boolean: true, number: 42, rating: 1, datetime: "2026-03-31", select: options?.[0], json: {} };
  return type in examples ? examples[type as keyof typeof examples] : `The task's ${name}`;
}

/** Returns the form that the server would give the person at a node, for a task with the sample's values. */
export function previewOf(
  pipeline: Pipeline,
  node: PipelineNode,
  sample: Sample,
  reads: (field: PipelineField) => string[],
): FormField[] {
  const valueFor = (variable: Variable) => sampled(sample, variable) ?? example(variable);
  const inputs = pipeline.inputs.map(inputVariable).map((input): FormField => {
    return { ...input, label: input.name, use: "read", optional: false, value: valueFor(input) };
  });
  const earlier = nodesBefore(pipeline, node.id);
  const awaited = new Set<string>();
  const waitsForPerson = (field: PipelineField) =>
    field.source === "input" || reads(field).some((name) => awaited.has(name));
  const shown = (field: PipelineField, isOwn: boolean): FormField[] => {
    if (isOwn && waitsForPerson(field)) {
      awaited.add(field.name);
      return field.source === "input" ? [formField(field)] : [];
    }
    const value = field.source === "static" ? field.value : valueFor(field);
    return [{ ...formField(field), use: field.editable ? "correct" : "read", value }];
  };
  const fields = pipeline.nodes
    .filter((other) => other === node || earlier.includes(other))
    .flatMap((other) => (other.fields ?? []).flatMap((field) => shown(field, other === node)));
  return [...inputs, ...fields];
}
