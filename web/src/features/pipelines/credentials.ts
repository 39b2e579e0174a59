import { safeToKeep, withoutCredentialValues } from "../prompts/credentials";
import type { Pipeline, PipelineField } from "./document";

/** Returns a draft that the browser may keep. */
export function withoutCredentials(pipeline: Pipeline): Pipeline {
  const safe = (field: PipelineField) =>
    typeof field.prompt === "object" ? { ...field, prompt: safeToKeep(field.prompt) } : field;
  return { ...pipeline, nodes: pipeline.nodes.map((node) => ({ ...node, fields: node.fields?.map(safe) })) };
}

/** Names the fixed arguments that keeping a draft has emptied. */
export function blankCredentials({ nodes }: Pipeline): string[] {
  const inField = ({ name, prompt }: PipelineField) => {
    const bindings = typeof prompt === "object" ? (prompt.bindings ?? []) : [];
    return bindings
      .flatMap(({ endpoints }) => endpoints)
      .flatMap(({ fixed = {} }) =>
        Object.keys(fixed).filter((key) => fixed[key] === "" && !(key in withoutCredentialValues(fixed))),
      )
      .map((key) => `${key} of ${name}`);
  };
  return nodes.flatMap(({ fields = [] }) => fields.flatMap(inField));
}
