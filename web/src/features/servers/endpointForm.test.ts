import { expect, test } from "vitest";
import type { Endpoint } from "./endpoint";
import { type EndpointForm, endpointForm, endpointPatch, endpointRequest } from "./endpointForm";

const stored = {
  name: "orders",
  kind: "http",
  url: "https://shop.example",
  spec_url: "https://shop.example/openapi.json",
  auth: { type: "api_key", header: "X-Key", secret_preview: "••••1234", needs_login: false },
  headers: { "X-Tenant": "••••" } as Record<string, string>,
  max_concurrency: 4,
} as Endpoint;

test.each<[string, Partial<EndpointForm>, object]>([
  ["nothing", {}, {}],
  ["the secret", { secret: "new" }, { auth: { secret: "new" } }],
  ["the key's location", { keyLocation: "query" }, { auth: { header: "", query: "X-Key" } }],
  ["the type", { authType: "bearer" }, { auth: { type: "bearer", per_person: false, secret: "", prefix: "" } }],
  ["to each person's own key", { perPerson: true, secret: "typed before" }, { auth: { per_person: true } }],
  ["a hidden field", { username: "someone", spec: "openapi: 3.1.0" }, {}],
  ["a limit to none", { maxConcurrency: " " }, { max_concurrency: 0 }],
  ["the headers to none", { headers: [{ name: "", value: "" }] }, { headers: {} }],
  ["the base URL to none", { url: "" }, { url: "" }],
  ["a mark", { marks: { "headers.X-Tenant": "plain", "path.9": "plain" } }, { marks: { "headers.X-Tenant": "plain" } }],
  ["the document", { specSource: "text", spec: "openapi: 3.1.0" }, { spec: "openapi: 3.1.0", spec_url: "" }],
])("changing %s sends only that", (_, change, patch) => {
  expect(endpointPatch(stored, { ...endpointForm(stored), ...change })).toEqual(patch);
});

test.each<[Partial<EndpointForm>, string]>([
  [{ timeout: "1.5" }, "timeout_ms"],
  [{ authType: "api_key", keyLocation: "query" }, "auth.query"],
  [{ headers: [{ name: " ", value: "would be lost" }] }, "headers[0]"],
  [{ headers: ["Accept", "accept"].map((name) => ({ name, value: "a" })) }, "headers[1]"],
])("%j is a fault of %s", (change, field) => {
  expect(() => endpointRequest({ ...endpointForm(), ...change })).toThrow(expect.objectContaining({ field }));
});

test.each<Partial<EndpointForm>>([{ specURL: " " }, { specSource: "text" }])("%j leaves no document", (change) => {
  expect(() => endpointPatch(stored, { ...endpointForm(stored), ...change })).toThrow("spec: is required");
});
