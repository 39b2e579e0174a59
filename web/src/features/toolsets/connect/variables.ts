import { isObject, type JSONObject, ownValue } from "@/api/json";
import { pathOf } from "@/domain/prompts/template";

/**
 * Returns a token's variables, from the values of those that a toolset reads. `user.id` reads a part of `user`, so that
 * becomes an object.
 */
export function tokenVariables(values: [name: string, value: string][]): JSONObject {
  return values.reduce<JSONObject>((all, [name, value]) => withPart(all, pathOf(name), value), {});
}

function withPart(whole: JSONObject, [key = "", ...rest]: string[], value: string): JSONObject {
  const part = ownValue(whole, key);
  return { ...whole, [key]: rest.length === 0 ? value : withPart(isObject(part) ? part : {}, rest, value) };
}
