import type { Schemas } from "@/api/client";
import { asText, isText, parseJSON, parseNumber, printJSON } from "@/api/json";
import { Problem } from "@/api/problem";

export type Assignment = Schemas["PipelineAssignment"];
export type FormField = Schemas["PipelineFormField"];

/** Until it is submitted, an answer holds a number or JSON as the text that was typed, which may be unfinished. */
export type Answer = Schemas["PipelineAnswer"];

/** Returns a value in the form that a field's control holds. */
export function asTyped({ type }: FormField, value: unknown): unknown {
  if (value === null || value === undefined) {
    return null;
  }
  if (type === "json") {
    return printJSON(value, 2);
  }
  return type === "number" ? asText(value) : value;
}

/** Returns what a field's control holds: what the person has typed, or else what it started with. */
export function typedIn(field: FormField, { fields = {} }: Answer): unknown {
  if (!Object.hasOwn(fields, field.name)) {
    return asTyped(field, field.value);
  }
  const given = fields[field.name];
  return isText(given) ? given : asTyped(field, given);
}

/** Returns the fields to submit: all those to fill in, and the corrections. Throws a Problem for broken JSON. */
export function submittedFields(fields: FormField[], answer: Answer): Answer["fields"] {
  const isCorrected = (field: FormField) =>
    field.use === "correct" && typedIn(field, answer) !== asTyped(field, field.value);
  return Object.fromEntries(
    fields
      .filter((field) => field.use === "fill" || isCorrected(field))
      .map((field) => [field.name, parse(field, typedIn(field, answer))]),
  );
}

/**
 * Converts typed text to the field's type. Text that does not fit stays text, so that the server refuses it by name.
 */
function parse({ name, type }: FormField, typed: unknown): unknown {
  if (!isText(typed) || !["number", "json", "datetime"].includes(type)) {
    return typed;
  }
  const text = typed.trim();
  if (type === "datetime") {
    return text;
  }
  if (type === "number") {
    return parseNumber(text) ?? text;
  }
  try {
    return text ? parseJSON(text) : null;
  } catch (error) {
    throw Problem.invalid(`fields.${name}`, `is not valid JSON: ${(error as SyntaxError).message}`);
  }
}

/** Reports whether a person has typed nothing for an assignment. */
export function isBlank({ fields = {}, reason }: Answer): boolean {
  return Object.keys(fields).length === 0 && !reason;
}
