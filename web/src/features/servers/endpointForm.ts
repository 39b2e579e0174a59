import { changes } from "@/api/changes";
import type { Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { type Bind, limitText, wholeNumber } from "@/components/useFields";
import { headerPart, type Marks, marksOf, type Part, urlParts } from "@/domain/tools/marks";
import type { Endpoint } from "./endpoint";

export type HeaderRow = { name: string; value: string };

export type EndpointForm = ReturnType<typeof endpointForm>;

/** Returns the form as it opens, for a stored endpoint or a new one. Secrets are always blank. */
export function endpointForm(endpoint?: Endpoint) {
  const auth = endpoint?.auth;
  return {
    kind: endpoint?.kind === "http" ? ("http" as const) : ("mcp" as const),
    name: endpoint?.name ?? "",
    url: endpoint && !endpoint.url_from_spec ? endpoint.url : "",
    specSource: endpoint && !endpoint.spec_url ? ("text" as const) : ("url" as const),
    specURL: endpoint?.spec_url ?? "",
    spec: "",

    authType: auth?.type ?? "none",
    perPerson: auth?.per_person ?? false,
    secret: "",
    removeSecret: false,
    keyLocation: auth?.query ? ("query" as const) : ("header" as const),
    keyName: auth?.query ?? auth?.header ?? "",
    prefix: auth?.prefix ?? "",
    username: auth?.username ?? "",
    grant: auth?.grant ?? "authorization_code",
    clientID: auth?.client_id ?? "",
    scope: auth?.scope ?? "",
    authorizationURL: auth?.authorization_url ?? "",
    tokenURL: auth?.token_url ?? "",

    headers: Object.keys(endpoint?.headers ?? {}).map((name): HeaderRow => ({ name, value: "" })),
    marks: (endpoint?.marks ?? {}) as Marks,
    projects: endpoint?.projects ?? [],
    approval: endpoint?.approval ?? "none",
    holdChanges: endpoint?.hold_changes ?? false,
    timeout: limitText(endpoint?.timeout_ms),
    maxConcurrency: limitText(endpoint?.max_concurrency),
    requestsPerMinute: limitText(endpoint?.requests_per_minute),
  };
}

/** Returns the values of a form that can be marked. A header's is shown only as its preview. */
export function endpointParts(form: EndpointForm, stored?: Endpoint): Part[] {
  const url = form.url.trim() || (stored?.url_from_spec ? stored.url : "");
  const specURL = form.kind === "http" && form.specSource === "url" ? form.specURL.trim() : "";
  const names = form.headers.map(({ name }) => name.trim()).filter(Boolean);
  return [
    ...urlParts(url),
    ...urlParts(specURL).map(({ path, label, value }) => ({
      path: `spec_url.${path}`,
      label: `${label} of the document`,
      value,
    })),
    ...names.map((name) => headerPart(name, stored?.headers[name] ?? "••••")),
  ];
}

/** Returns what the form says, without the fields that its choices hide. It throws a Problem for one at fault. */
export function endpointRequest(form: EndpointForm, stored?: Endpoint) {
  const http = form.kind === "http";
  return {
    name: form.name.trim(),
    kind: form.kind,
    url: form.url.trim(),
    spec: http && form.specSource === "text" ? form.spec : "",
    spec_url: http && form.specSource === "url" ? form.specURL.trim() : "",
    auth: auth(form),
    headers: headers(form.headers),
    marks: marksOf(endpointParts(form, stored), form.marks),
    projects: form.projects,
    approval: form.approval,
    hold_changes: form.holdChanges,
    timeout_ms: wholeNumber("timeout_ms", form.timeout),
    max_concurrency: wholeNumber("max_concurrency", form.maxConcurrency),
    requests_per_minute: wholeNumber("requests_per_minute", form.requestsPerMinute),
  } satisfies Schemas["EndpointDraft"];
}

/** Returns only what a form changes of an endpoint. It throws a Problem for a field at fault. */
export function endpointPatch(endpoint: Endpoint, form: EndpointForm): Schemas["EndpointPatch"] {
  const before = endpointRequest(endpointForm(endpoint), endpoint);
  const after = endpointRequest(form, endpoint);
  const keepsPasted = form.specSource === "text" && !endpoint.spec_url;
  const hasSpec = after.spec.trim() || after.spec_url || keepsPasted;
  if (form.kind === "http" && !hasSpec) {
    throw Problem.invalid("spec", "is required");
  }
  const patch = changes(before, after);
  const changesMarkedValues = "url" in patch || "spec_url" in patch || "headers" in patch;
  if (changesMarkedValues && Object.keys(after.marks).length > 0) {
    patch.marks = after.marks; // or the server would drop a plain mark whose value has changed
  }
  if (before.auth.type !== after.auth.type) {
    return patch;
  }
  const auth = changes(before.auth, after.auth);
  if (form.authType === "oauth" && form.removeSecret) {
    return { ...patch, auth: { ...auth, secret: undefined, remove_secret: true } };
  }
  return patch.auth ? { ...patch, auth } : patch;
}

function auth(form: EndpointForm): Schemas["EndpointAuth"] {
  const { authType: type, perPerson: per_person, prefix } = form;
  const secret = per_person && type !== "oauth" ? "" : form.secret;
  switch (type) {
    case "none":
      return { type };
    case "api_key":
      if (form.keyLocation === "query" && !form.keyName.trim()) {
        throw Problem.invalid("auth.query", "is required");
      }
      return { type, per_person, secret, prefix, header: "", query: "", [form.keyLocation]: form.keyName.trim() };
    case "bearer":
      return { type, per_person, secret, prefix };
    case "basic":
      return { type, per_person, secret, username: form.username };
    case "oauth":
      return {
        type,
        per_person,
        secret,
        grant: grantOf(form),
        client_id: form.clientID.trim(),
        scope: form.scope.trim(),
        authorization_url: grantOf(form) === "client_credentials" ? "" : form.authorizationURL.trim(),
        token_url: form.tokenURL.trim(),
      };
  }
}

/** People who each have their own login can only get it by signing in. */
export function grantOf({ perPerson, grant }: EndpointForm): EndpointForm["grant"] {
  return perPerson ? "authorization_code" : grant;
}

function headers(rows: HeaderRow[]): Record<string, string> {
  const seen = new Set<string>();
  for (const [i, { name, value }] of rows.entries()) {
    const key = name.trim().toLowerCase();
    if (!key && value) {
      throw Problem.invalid(`headers[${i}]`, "is required");
    }
    if (key && seen.has(key)) {
      throw Problem.invalid(`headers[${i}]`, "is given twice");
    }
    seen.add(key);
  }
  return Object.fromEntries(rows.filter(({ name }) => name.trim()).map(({ name, value }) => [name.trim(), value]));
}

/** What each group of fields in the dialog gets. `stored` is the endpoint that is being edited, if any. */
export type FieldsProps = { stored?: Endpoint; form: EndpointForm; bind: Bind<EndpointForm> };
