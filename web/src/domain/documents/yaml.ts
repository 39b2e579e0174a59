import { isLosslessNumber } from "lossless-json";
import { parseDocument, type ScalarTag, stringify, visit } from "yaml";
import { isObject, parseNumber } from "@/api/json";
import { Problem } from "@/api/problem";

/**
 * The order in which the server writes a document. Using it keeps a diff of a draft and a version to the real changes.
 */
const fieldOrder = [
  "name",
  "description",
  "prompt",
  "model",
  "settings",
  "tool_choice",
  "auto_tool_calls",
  "max_tool_rounds",
  "budget",
  "messages",
  "tools",
  "bindings",
  "monitor",
];

/** Writes a number that a double would change with all its digits, and with no tag or quotes. */
const exactNumber: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: isLosslessNumber,
  resolve: parseNumber,
  stringify: ({ value }) => String(value),
};

/** Writes a document with its fields in the server's order, and its numbers exact. */
export function toYAML(document: object): string {
  const ordered = { ...Object.fromEntries(fieldOrder.map((field) => [field, undefined])), ...document };
  // Quoting by 1.1's rules too keeps `no` and `on` text for every reader.
  return stringify(ordered, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    compat: "yaml-1.1",
    customTags: [exactNumber],
  });
}

const kinds = {
  Prompt: { list: "messages", refusal: "this is not a prompt document, which has a model and messages" },
  Pipeline: { list: "nodes", refusal: "this is not a pipeline document, which has inputs and nodes" },
  Suite: { list: "cases", refusal: "this is not a suite, which has a prompt and cases" },
};

export type YAMLKind = keyof typeof kinds;

/** Reads YAML or JSON. Whether the result is a valid document is for the server to say. */
export function fromYAML(text: string, kind: YAMLKind): object {
  const parsed = parseDocument(text, { merge: true, stringKeys: true });
  const [error] = parsed.errors;
  if (error) {
    throw new Problem(422, { detail: error.message.split(":\n")[0] });
  }
  visit(parsed, {
    Scalar(_key, scalar) {
      if (typeof scalar.value === "number") {
        scalar.value = parseNumber(scalar.source ?? "") ?? scalar.value;
      }
    },
  });
  const document: unknown = parsed.toJS();
  const { list, refusal } = kinds[kind];
  if (!isObject(document) || !Array.isArray(document[list])) {
    throw new Problem(422, { detail: refusal });
  }
  return document;
}
