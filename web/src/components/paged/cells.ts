import { asText } from "@/api/json";

/** Gives as much of a value as one line of a table could show. */
export function cellText(value: unknown): string {
  return value === null ? "" : asText(value).slice(0, 300);
}

/** Reads a value by a name that people chose, which may be that of something every object inherits. */
export function own<Value>(values: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
