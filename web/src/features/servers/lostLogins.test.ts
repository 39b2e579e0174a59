import { expect, test } from "vitest";
import type { Endpoint } from "./endpoint";
import { type EndpointForm, endpointForm, endpointPatch } from "./endpointForm";
import { describeLostLogins } from "./lostLogins";

const auth = { type: "bearer", per_person: true, connections: 2, secret_preview: "", needs_login: false } as const;
const stored = { name: "notes", kind: "http", url: "https://notes.example/v1", auth, headers: {} } as Endpoint;
const withHost = { headers: { Host: "••••" } };
const shared = { auth: { ...auth, per_person: false, connections: 0 } };

function warningOf(endpoint: Partial<Endpoint>, change: Partial<EndpointForm>) {
  const before = { ...stored, ...endpoint };
  return describeLostLogins(before, endpointPatch(before, { ...endpointForm(before), ...change }));
}

test.each<[Partial<Endpoint>, Partial<EndpointForm>, RegExp]>([
  [{}, { prefix: "Token" }, /^As its authentication changes.*2 connections/],
  [{}, { authType: "oauth" }, /^As its authentication changes/],
  [{}, { perPerson: false, secret: "one" }, /\(2 connections\)\.$/],
  [{}, { authType: "none" }, /\(2 connections\)\.$/],
  [{}, { url: "https://notes.example:8443/v1" }, /^As its address changes/],
  [{}, { url: "" }, /^If the document/],
  [{ url_from_spec: true }, { spec: "openapi: 3.1.0" }, /^If the document/],
  [{}, { headers: [{ name: "host", value: "other" }] }, /Host header/],
  [withHost, { headers: [] }, /Host header/],
  [shared, { perPerson: true }, /that everyone has shared/],
])("an edit that ends logins is warned of: %j, %j", (endpoint, change, warning) => {
  expect(warningOf(endpoint, change)).toMatch(warning);
});

test.each<[Partial<Endpoint>, Partial<EndpointForm>]>([
  [{}, { name: "jottings", approval: "all" }],
  [{}, { url: "https://NOTES.example:443/v2" }],
  [{}, { spec: "openapi: 3.1.0" }],
  [
    withHost,
    {
      headers: [
        { name: "Host", value: "" },
        { name: "X-Team", value: "a" },
      ],
    },
  ],
  [{ auth: { ...auth, connections: 0 } }, { prefix: "Token" }],
  [shared, { secret: "new" }],
])("an edit that ends none is not: %j, %j", (endpoint, change) => {
  expect(warningOf(endpoint, change)).toBeUndefined();
});
