import { asText, isObject } from "@/api/json";

export const fieldLabels = {
  description: "Description",
  parameters: "Parameters",
  read_only: "Read-only",
  idempotent: "Idempotent",
  annotations: "Annotations",
  execution: "How it is called",
};

/** Lays a value out for a diff. Members are sorted, as a server may list them in any order. */
export function linesOf(value: unknown): string {
  const text = asText(sorted(value), 2);
  return text && `${text}\n`;
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map(sorted);
  }
  if (!isObject(value)) {
    return value;
  }
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((name) => [name, sorted(value[name])]),
  );
}
