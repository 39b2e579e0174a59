/**
 * JSON that keeps its numbers. One that a double would change is held as a string behind a mark, and printed as it
 * was written. The mark is random, so no text from outside can pass for one.
 */
const mark = `exact${crypto.getRandomValues(new Uint32Array(2)).join("")}_`;
const markedNumber = new RegExp(`"?${mark}([-+.\\deE]+)"?`, "g");

/** It ends at the first quote after an even run of backslashes. The usual pattern overflows the stack on a long one. */
const string = /".*?(?<!\\)(?:\\\\)*"/.source;
const number = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/.source;
const stringOrNumber = new RegExp(`${string}|${number}`, "gs");
const wholeNumber = new RegExp(`^${number}$`);
const token = new RegExp(`${string}|\\{\\s*\\}|\\[\\s*\\]|[{}[\\],:]|[^\\s{}[\\],:]+`, "gs");

export type JSONObject = Record<string, unknown>;

export function isObject(value: unknown): value is JSONObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reports whether a value is a string, and not a number in disguise. */
export function isText(value: unknown): value is string {
  return typeof value === "string" && !value.startsWith(mark);
}

/** Returns the value of a JSON number, or undefined if the text is not one. */
export function parseNumber(text: string): number | string | undefined {
  if (!wholeNumber.test(text)) {
    return undefined;
  }
  const value = Number(text);
  const survives = String(value) === text || (text.length <= 15 && Number.isFinite(value));
  return survives ? value : mark + text;
}

/** Prepares valid JSON for JSON.parse. */
export function markNumbers(json: string): string {
  return json.replace(stringOrNumber, (found) =>
    typeof parseNumber(found) === "string" ? `"${mark}${found}"` : found,
  );
}

/** Puts the numbers back into JSON or YAML that was printed from marked values. */
export function unmarkNumbers(text: string): string {
  return text.replace(markedNumber, "$1");
}

/** Throws a SyntaxError as JSON.parse does. */
export function parseJSON(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  const marked = markNumbers(text);
  return marked === text ? plain : JSON.parse(marked);
}

/** Returns undefined if the text is not JSON. */
export function tryJSON(text: string): unknown {
  try {
    return parseJSON(text);
  } catch {
    return undefined;
  }
}

export function printJSON(value: unknown, indent?: number): string {
  return unmarkNumbers(JSON.stringify(value, null, indent));
}

/** Gives text as it is, and any other value as JSON. */
export function asText(value: unknown, indent?: number): string {
  return isText(value) ? value : value === undefined ? "" : printJSON(value, indent);
}

/** Past this depth, indenting would make a small text huge. */
const maxIndent = 24;

/** Lays valid JSON out over lines, and changes nothing but its white space. */
export function indentJSON(json: string): string {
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
  return (json.match(token) ?? []).map(layOut).join("");
}
