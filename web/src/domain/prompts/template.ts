import { isObject, isText, printJSON, tryJSON } from "@/api/json";

/** A pair of double braces, and the backslashes before it. The tests hold these rules and the server's to one table. */
const tagPattern = /(?:(?<!\\)(\\+))?(\{\{([^{}]*)\}\})/g;
const quotedIndex = /\[\s*(?:"[^"]*"|'[^']*')\s*\]/g;
const onlyWords = /^(?:[\p{L}\p{M}\p{N}\p{Z}\p{Pd}\p{Cf}\s_.[\]]|\p{L}['’])*$/u;
const pathKey = /\[\s*"([^"]*)"\s*\]|\[\s*'([^']*)'\s*\]|([^.[\]]+)/g;

/** A variable, and the offsets of its braces in a template. */
export type VariableUse = { name: string; start: number; end: number };

/** Returns the words that are between two braces, or nothing if anything else is there, as in `{{#each}}`. */
function nameOf(inside: string): string | undefined {
  const words = inside.replace(quotedIndex, "");
  return onlyWords.test(words) && /[\p{L}_]/u.test(words) ? inside.trim().split(/\s+/).join(" ") : undefined;
}

/** Finds a template's variables. An odd number of backslashes escapes one, and a reference to a secret is none. */
export function usesIn(template: string): VariableUse[] {
  if (!template.includes("{{")) {
    return [];
  }
  return [...template.matchAll(tagPattern)].flatMap(({ 0: whole, 1: backslashes = "", 3: inside = "", index }) => {
    const name = nameOf(inside);
    const isVariable = name && backslashes.length % 2 === 0 && !name.startsWith("secrets.");
    return isVariable ? [{ name, start: index + backslashes.length, end: index + whole.length }] : [];
  });
}

/** Replaces those variables of a template for which `rename` has a new name. */
export function renameVariables(template: string, rename: (name: string) => string | undefined): string {
  let done = 0;
  const pieces = usesIn(template).map(({ name, start, end }) => {
    const before = template.slice(done, start);
    const renamed = rename(name);
    done = end;
    return before + (renamed ? `{{${renamed}}}` : template.slice(start, end));
  });
  return pieces.join("") + template.slice(done);
}

/** Returns the template that sends a text as it is. */
export function escapeText(text: string): string {
  return text.replace(tagPattern, (whole, backslashes = "", tag: string, inside: string) =>
    backslashes || nameOf(inside) ? `${backslashes}${backslashes}\\${tag}` : whole,
  );
}

/** Returns the keys by which a variable reads a part of a value. The first is the value's name. */
export function pathOf(variable: string): string[] {
  return [...variable.matchAll(pathKey)]
    .map(([, double, single, bare]) => double || single || bare?.trim() || "")
    .filter(Boolean);
}

/** Changes each string of a JSON value, the names of members too. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (Array.isArray(value)) {
    return value.map((item) => mapStrings(item, change)) as Value;
  }
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]);
    return Object.fromEntries(members) as Value;
  }
  return isText(value) ? (change(value) as Value) : value;
}

/** Changes each template of a call's arguments: the strings of JSON, which may be given as text, or else all the text. */
export function mapArguments<Value>(values: Value, change: (template: string) => string): Value {
  const parsed = isText(values) ? tryJSON(values) : undefined;
  if (parsed === undefined) {
    return mapStrings(values, change);
  }
  const changed = printJSON(mapStrings(parsed, change));
  return changed === printJSON(parsed) ? values : (changed as Value);
}
