import { isObject, parseJSON } from "@/api/json";
import { Problem } from "@/api/problem";

/** Returns the JSON object that was typed into a field, or throws that field's fault. */
export function parseObject(text: string, field: string) {
  const refuse = (message: string) => new Problem(422, { detail: message, errors: [{ location: field, message }] });
  let value: unknown;
  try {
    value = parseJSON(text);
  } catch (error) {
    throw refuse(`this is not JSON: ${(error as SyntaxError).message}`);
  }
  if (!isObject(value)) {
    throw refuse("this must be a JSON object");
  }
  return value;
}
