import type { Schemas } from "@/api/client";
import { asText, isObject, type JSONObject, numberOrText } from "@/api/json";
import { headerPart, type Marks, marksOf, type Part, queryPart, urlParts } from "./marks";
import { blankShape, hasRows, readShape, type Shape, writeShape } from "./parameters";

export type Tool = Schemas["PromptTool"];

export type Pair = { name: string; value: string };

export type RequestForm = {
  method: string;
  url: string;
  headers: Pair[];
  marks: Marks;
  retry?: { maxAttempts: string; initialDelay: string; exponentialFactor: string };
  extra: JSONObject;
};

/** A tool as it is being typed. Like a Shape, it carries along what it has no control for. */
export type ToolForm = {
  name: string;
  description: string;
  parameters: Shape;
  request?: RequestForm;
  timeout: string;
  readOnly?: boolean;
  idempotent: boolean;
  approval: boolean;
  maxResultBytes: string;
  extra: { tool: JSONObject; definition: JSONObject; schema: JSONObject };
};

export const blankTool: Tool = { type: "function", definition: { schema: { name: "", description: "" } } };
export const blankRequest: RequestForm = { method: "get", url: "", headers: [], marks: {}, extra: {} };
export const defaultRetry = { maxAttempts: "3", initialDelay: "1000", exponentialFactor: "2" };

/** Returns undefined unless the value is laid out as Toolroom's own tools are. */
export function readForm(value: unknown): ToolForm | undefined {
  if (!isObject(value) || !isObject(value.definition) || !isObject(value.definition.schema)) {
    return undefined;
  }
  const {
    definition: _definition,
    request,
    timeout_ms,
    read_only,
    idempotent,
    approval,
    max_result_bytes,
    ...tool
  } = value;
  const { schema: _schema, ...definition } = value.definition;
  const { name, description, parameters, ...schema } = value.definition.schema;
  const requestForm = readRequest(request);
  if (request !== undefined && !requestForm) {
    return undefined;
  }
  if (parameters !== undefined && !isObject(parameters)) {
    return undefined;
  }
  return {
    name: asText(name),
    description: asText(description),
    parameters: parameters ? readShape(parameters) : blankShape("object"),
    request: requestForm,
    timeout: asText(timeout_ms),
    readOnly: typeof read_only === "boolean" ? read_only : undefined,
    idempotent: idempotent === true,
    approval: approval === true,
    maxResultBytes: asText(max_result_bytes),
    extra: { tool, definition, schema },
  };
}

function readRequest(request: unknown): RequestForm | undefined {
  if (!isObject(request)) {
    return undefined;
  }
  const { method, url, headers = {}, marks = {}, retry, ...extra } = request;
  if (!isObject(headers) || !isObject(marks)) {
    return undefined;
  }
  if (retry !== undefined && !isObject(retry)) {
    return undefined;
  }
  return {
    method: asText(method).toLowerCase(),
    url: asText(url),
    headers: readPairs(headers),
    marks: marks as Marks,
    retry: retry && {
      maxAttempts: asText(retry.maxAttempts),
      initialDelay: asText(retry.initialDelay),
      exponentialFactor: asText(retry.exponentialFactor),
    },
    extra,
  };
}

/** Returns the tool that a form describes. It is not validated: the server does that, and names the field at fault. */
export function writeForm(form: ToolForm): JSONObject {
  const { parameters, extra } = form;
  const isEmpty = hasRows(parameters) && parameters.parameters.length + Object.keys(parameters.extra).length === 0;
  const schema = {
    name: form.name,
    description: form.description,
    parameters: isEmpty && !parameters.description ? undefined : writeShape(parameters),
    ...extra.schema,
  };
  return {
    type: "function",
    definition: { schema, ...extra.definition },
    request: form.request && writeRequest(form.request),
    timeout_ms: numberOrText(form.timeout),
    read_only: form.readOnly,
    idempotent: form.idempotent || undefined,
    approval: form.approval || undefined,
    max_result_bytes: numberOrText(form.maxResultBytes),
    ...extra.tool,
  };
}

/** Returns the values of a request that can be marked. */
export function requestParts({ url, headers, extra }: RequestForm): Part[] {
  const query = isObject(extra.query) ? readPairs(extra.query) : [];
  return [
    ...urlParts(url),
    ...query.map(({ name, value }) => queryPart(name, value)),
    ...headers.filter(({ name }) => name !== "").map(({ name, value }) => headerPart(name, value)),
  ];
}

function writeRequest(request: RequestForm): JSONObject {
  const { method, url, headers, retry, extra } = request;
  const marks = marksOf(requestParts(request), request.marks);
  return {
    type: "http",
    method,
    url,
    headers: writePairs(headers, (value) => value),
    marks: Object.keys(marks).length > 0 ? marks : undefined,
    retry: retry && Object.fromEntries(Object.entries(retry).map(([name, text]) => [name, numberOrText(text)])),
    ...extra,
  };
}

export function readPairs(values: JSONObject): Pair[] {
  return Object.entries(values).map(([name, value]) => ({ name, value: asText(value) }));
}

/** Makes an object of rows, without the blank ones. It returns undefined if none is left. */
export function writePairs<Value>(pairs: Pair[], read: (value: string, name: string) => Value) {
  const named = pairs.filter(({ name, value }) => name !== "" || value !== "");
  return named.length > 0 ? Object.fromEntries(named.map(({ name, value }) => [name, read(value, name)])) : undefined;
}

/**
 * Returns a tool with none of the places where a credential may stand. The server keeps one that it is shown as a
 * secret, which must not happen to every half-typed key.
 */
export function withoutCredentials(tool: JSONObject): JSONObject {
  if (!isObject(tool.request)) {
    return tool;
  }
  const { headers: _headers, query: _query, marks: _marks, url, ...request } = tool.request;
  const untilHost = /^[^/?]*(\/\/[^/?]*)?/;
  return { ...tool, request: { ...request, url: typeof url === "string" ? untilHost.exec(url)?.[0] : url } };
}

/** Returns the name that the model calls a tool by, whether it is defined here or linked. */
export function toolName(tool: Tool): string {
  return tool.definition?.schema.name ?? tool.link?.split("@")[0] ?? "";
}
