/**
 * JSON that keeps its numbers. One that a double would change, such as an id of 20 digits, is held as a LosslessNumber
 * and printed as it was written. That is an object to JavaScript, so test, compare and print values with the functions
 * here, and not with typeof or JSON.stringify.
 */
import { isLosslessNumber, isNumber, isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

export type JSONObject = Record<string, unknown>;

/** Reports whether a value is a JSON object, which null, an array and an exact number are not. */
export function isObject(value: unknown): value is JSONObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** Reads a value by a name that people chose, which may be that of something every object inherits. */
export function ownValue<Value>(values: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

/** Returns the value of a JSON number, or undefined if the text is not one. */
export function parseNumber(text: string): number | LosslessNumber | undefined {
  if (!isNumber(text)) {
    return undefined;
  }
  const value = Number(text);
  // The first test keeps every double that the server prints a plain number, however large it is.
  const survives = String(value) === text || isSafeNumber(text);
  return survives ? value : new LosslessNumber(text);
}

/** Throws if the text is not JSON. Of a repeated key it keeps the last value, as JSON.parse does. */
export function parseJSON(text: string): unknown {
  return parse(text, undefined, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

type Reviver = (key: string, value: unknown, context?: { source: string }) => unknown;

const exactNumbers: Reviver = (_, value, context) =>
  typeof value === "number" ? context && parseNumber(context.source) : value;

/** Newer browsers tell a reviver how each number was written. */
const revivesExactly = JSON.parse("1", exactNumbers) === 1;

/**
 * Like parseJSON, for text that no person has typed, as its errors do not say where the fault is. Where it can, it uses
 * the browser's own parser, which is many times faster on long strings.
 */
export function parseReply(text: string): unknown {
  return revivesExactly ? JSON.parse(text, exactNumbers) : parseJSON(text);
}

/** Returns undefined if the text is not JSON. */
export function tryJSON(text: string): unknown {
  try {
    return parseReply(text);
  } catch {
    return undefined;
  }
}

export function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Returns a value as JSON, or "" for undefined. */
export function printJSON(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? "";
}

/** Reports whether two values are equal, whatever the order of their members. An undefined member counts as absent. */
export function sameJSON(a: unknown, b: unknown): boolean {
  if (isLosslessNumber(a) && isLosslessNumber(b)) {
    return a.value === b.value;
  }
  if (a === b) {
    return true;
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => sameJSON(item, b[i]));
  }
  if (!isObject(a) || !isObject(b)) {
    return false;
  }

  return Object.keys({ ...a, ...b }).every((name) => sameJSON(ownValue(a, name), ownValue(b, name)));
}

/** Gives text as it is, and any other value as JSON. */
export function asText(value: unknown, indent?: number): string {
  return isText(value) ? value : printJSON(value, indent);
}

/** It ends at the first quote after an even run of backslashes. The usual pattern overflows the stack on a long one. */
const string = /".*?(?<!\\)(?:\\\\)*"/.source;
const token = new RegExp(`${string}|\\{\\s*\\}|\\[\\s*\\]|[{}[\\],:]|[^\\s{}[\\],:]+`, "gs");

/** Past this depth, indenting would make a small text huge. */
const maxIndent = 24;

/**
 * Lays valid JSON out over lines, and changes nothing but its white space. Parsing and printing it would drop a repeated
 * key, and move the keys that are numbers to the front. It stops early once it has more than `enough` characters.
 */
export function indentJSON(json: string, enough = Number.POSITIVE_INFINITY): string {
  let depth = 0;
  const newLine = (change: number) => {
    depth += change;
    return `\n${"  ".repeat(Math.min(depth, maxIndent))}`;
  };
  const layOut = (found: string) => {
    switch (found) {
      case "{":
      case "[":
        return found + newLine(1);
      case "}":
      case "]":
        return newLine(-1) + found;
      case ",":
        return found + newLine(0);
      case ":":
        return ": ";
      default:
        return found;
    }
  };
  let text = "";
  for (const [found] of json.matchAll(token)) {
    text += layOut(found);
    if (text.length > enough) {
      break;
    }
  }
  return text;
}

/** Text that is not a number stays as it was typed, for the server to refuse at its field. */
export function numberOrText(typed: string): number | LosslessNumber | string | undefined {
  const text = typed.trim();
  return text === "" ? undefined : (parseNumber(text.replace(/^\./, "0.").replace(/\.$/, "")) ?? typed);
}
