import type { Schemas } from "@/api/client";
import type { Task } from "../queries";

type Document = Schemas["PipelineDocument"];

/** A column of the tasks' values: an input or a field, or else one of the file's other columns. */
export type ValueColumn = { name: string; of: "fields" | "extra"; type?: string };

function fieldsOf(document: Document): Schemas["PipelineField"][] {
  return document.nodes.flatMap((node) => node.fields ?? []);
}

/** Gives the type of each input and field, in their order. */
export function typesOf(document: Document) {
  return new Map([...document.inputs, ...fieldsOf(document)].map(({ name, type }) => [name, type]));
}

export function llmFieldNames(document: Document): string[] {
  return [...new Set(fieldsOf(document).flatMap(({ name, source }) => (source === "llm" ? [name] : [])))];
}

/** Lists a version's inputs and fields, then those that only other versions' tasks have, then the other columns. */
export function valueColumns(document: Document, tasks: Pick<Task, "fields" | "extra">[]): ValueColumn[] {
  const types = typesOf(document);
  const fields = new Set([...types.keys(), ...tasks.flatMap((task) => Object.keys(task.fields))]);
  const extra = new Set(tasks.flatMap((task) => Object.keys(task.extra)));
  return [
    ...[...fields].map((name) => ({ name, of: "fields" as const, type: types.get(name) })),
    ...[...extra].map((name) => ({ name, of: "extra" as const })),
  ];
}
