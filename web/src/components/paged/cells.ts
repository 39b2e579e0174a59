import { asText } from "@/api/json";

/** Gives as much of a value as one line of a table could show. */
export function cellText(value: unknown): string {
  return value === null ? "" : asText(value).slice(0, 300);
}
