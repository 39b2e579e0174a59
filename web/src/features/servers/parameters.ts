export type Parameter = { name: string; type: string; description: string; required: boolean; example: unknown };

type Fields = Record<string, unknown>;

/** A schema comes from the endpoint, so any part of it may be anything. */
function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

const blanks: Fields = { string: "", number: 0, integer: 0, boolean: false, array: [], object: {} };

/** Returns the top-level properties of a tool's JSON Schema. */
export function parametersOf(schema: unknown): Parameter[] {
  const { properties, required } = fieldsOf(schema);
  return Object.entries(fieldsOf(properties)).map(([name, value]) => {
    const property = fieldsOf(value);
    const types = [property.type].flat().filter((type) => typeof type === "string");
    const choices = listOf(property.enum);
    return {
      name,
      type: (choices.length > 0 ? choices.map((choice) => JSON.stringify(choice)) : types).join(" | "),
      description: typeof property.description === "string" ? property.description : "",
      required: listOf(required).includes(name),
      example: property.default ?? choices[0] ?? blanks[types[0] ?? ""] ?? null,
    };
  });
}

/** Returns JSON with the required parameters, for a person to fill in. */
export function blankArguments(parameters: Parameter[]): string {
  const required = parameters.filter((parameter) => parameter.required);
  return JSON.stringify(Object.fromEntries(required.map(({ name, example }) => [name, example])), null, 2);
}
