import type { PipelineField } from "@/domain/pipelines/document";

/** What fields had under the sources and types that they have been switched from, for as long as the Builder is open. */
export type FieldStash = Map<string, Partial<PipelineField>>;

/** Splits off the members that a field has only with its source, its type or both, each part under a key. */
function partsOf(field: PipelineField): [key: string, part: Partial<PipelineField>][] {
  const { name, source, type, prompt, editable, tool_history, options, max, schema, value } = field;
  return [
    [`${name} ${source}`, { prompt, editable, tool_history }],
    [`${name} ${type}`, { options, max, schema }],
    [`${name} ${source} ${type}`, { value }],
  ];
}

/**
 * Stashes the members that a switch of source or type drops from `last`. It returns `next` with the members that it had
 * when it last had that source and type.
 */
export function switchField(stash: FieldStash, last: PipelineField, next: PipelineField): PipelineField {
  for (const [key, part] of partsOf(last)) {
    stash.set(key, part);
  }
  const restored: PipelineField = Object.assign({ ...next }, ...partsOf(next).map(([key]) => stash.get(key)));
  return { ...restored, value: next.value ?? restored.value };
}
