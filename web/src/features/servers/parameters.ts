import { isObject, isText, type JSONObject, printJSON } from "@/api/json";

export type Parameter = { name: string; type: string; description: string; required: boolean };

function fieldsOf(value: unknown): JSONObject {
  return isObject(value) ? value : {};
}

/** Describes the top-level properties of a JSON Schema. As that comes from an endpoint, any part may be anything. */
export function parametersOf(schema: unknown): Parameter[] {
  const { properties, required } = fieldsOf(schema);
  return Object.entries(fieldsOf(properties)).map(([name, property]) => {
    const { type, enum: choices, description } = fieldsOf(property);
    const kinds = Array.isArray(choices) ? choices.map((choice) => printJSON(choice)) : [type].flat().filter(isText);
    return {
      name,
      type: kinds.join(" | "),
      description: isText(description) ? description : "",
      required: Array.isArray(required) && required.includes(name),
    };
  });
}
