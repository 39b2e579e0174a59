import { isObject, isText, type JSONObject } from "@/api/json";

export const types = ["string", "number", "integer", "boolean", "array", "object"] as const;

/** A JSON Schema as the form shows it. What the form has no control for stays in `extra`, and is never lost. */
export type Shape = {
  /** Empty if the schema has no one simple type. */
  type: (typeof types)[number] | "";
  description: string;
  /** A string's allowed values, between commas. */
  choices: string;
  /** An object's. */
  parameters: Parameter[];
  /** An array's. */
  items?: Shape;
  extra: JSONObject;
};

export type Parameter = Shape & { name: string; required: boolean };

export function blankShape(type: Shape["type"]): Shape {
  return { type, description: "", choices: "", parameters: [], extra: {} };
}

/** Splits a JSON Schema into what the form can edit and the remainder. `writeShape` is its inverse. */
export function readShape(schema: JSONObject): Shape {
  const extra = { ...schema };
  const shape = { ...blankShape(types.find((type) => type === schema.type) ?? ""), extra };
  if (shape.type) {
    delete extra.type;
  }
  if (isText(schema.description)) {
    shape.description = schema.description;
    delete extra.description;
  }
  if (shape.type === "string" && fitsBetweenCommas(schema.enum)) {
    shape.choices = schema.enum.join(", ");
    delete extra.enum;
  }
  if (shape.type === "array" && isObject(schema.items)) {
    shape.items = readShape(schema.items);
    delete extra.items;
  }
  const parameters = shape.type === "object" ? readParameters(schema) : undefined;
  if (parameters) {
    shape.parameters = parameters;
    delete extra.properties;
    delete extra.required;
  }
  return shape;
}

function fitsBetweenCommas(values: unknown): values is string[] {
  const fits = (value: unknown) => isText(value) && splitChoices(value)[0] === value;
  return Array.isArray(values) && values.length > 0 && values.every(fits);
}

function splitChoices(text: string): string[] {
  return text
    .split(",")
    .map((choice) => choice.trim())
    .filter(Boolean);
}

/** Returns undefined unless rows can say all that `properties` and `required` do. */
function readParameters({ properties = {}, required = [] }: JSONObject): Parameter[] | undefined {
  if (!isObject(properties) || !Array.isArray(required) || !required.every((name) => Object.hasOwn(properties, name))) {
    return undefined;
  }
  const parameters: Parameter[] = [];
  for (const [name, schema] of Object.entries(properties)) {
    if (!isObject(schema) || name === "") {
      return undefined;
    }
    parameters.push({ ...readShape(schema), name, required: required.includes(name) });
  }
  return parameters;
}

/** Reports whether a shape's parameters are all in its rows. */
export function hasRows({ type, extra }: Shape): boolean {
  return type === "object" && extra.properties === undefined && extra.required === undefined;
}

/** Leaves out rows that have no name yet. */
export function writeShape(shape: Shape): JSONObject {
  const schema: JSONObject = {};
  const choices = splitChoices(shape.choices);
  const named = shape.parameters.filter(({ name }) => name !== "");
  const required = named.filter((parameter) => parameter.required).map(({ name }) => name);
  if (shape.type) {
    schema.type = shape.type;
  }
  if (shape.description) {
    schema.description = shape.description;
  }
  if (choices.length > 0) {
    schema.enum = choices;
  }
  if (shape.items) {
    schema.items = writeShape(shape.items);
  }
  if (hasRows(shape)) {
    schema.properties = Object.fromEntries(named.map((parameter) => [parameter.name, writeShape(parameter)]));
  }
  if (required.length > 0) {
    schema.required = [...new Set(required)];
  }
  return { ...schema, ...shape.extra, ...schema };
}

/** The keywords of one type mean nothing to another, so only the description stays. */
export function retype<S extends Shape>(shape: S, type: Shape["type"]): S {
  const items = type === "array" ? blankShape("string") : undefined;
  return { ...shape, ...blankShape(type), description: shape.description, items };
}

/** Returns a name that two parameters of one object have. */
export function repeatedName({ parameters, items }: Shape): string | undefined {
  const names = parameters.map(({ name }) => name);
  const nested = [...parameters, ...(items ? [items] : [])].map(repeatedName);
  return names.find((name, i) => name !== "" && names.indexOf(name) < i) ?? nested.find(Boolean);
}

/** Returns arguments with the required parameters, for a person to fill in. */
export function skeleton(schema: unknown): JSONObject {
  const blanks = { string: "", number: 0, integer: 0, boolean: false, array: [], object: {}, "": null };
  const required = readShape(isObject(schema) ? schema : {}).parameters.filter((parameter) => parameter.required);
  return Object.fromEntries(
    required.map(({ name, type, choices }) => [name, splitChoices(choices)[0] ?? blanks[type]]),
  );
}
