import { Blocks, Braces, SquareTerminal } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";

export type Endpoint = Schemas["Endpoint"];

export const kinds = {
  mcp: { label: "MCP", icon: Blocks },
  http: { label: "HTTP", icon: Braces },
  platform: { label: "Built in", icon: SquareTerminal },
} as const;

export const authTypes = {
  none: { label: "None" },
  api_key: { label: "API key" },
  bearer: { label: "Bearer token" },
  basic: { label: "Basic" },
  oauth: { label: "OAuth" },
} as const;

export const approvals = {
  none: { label: "Never" },
  writes: { label: "For writes" },
  all: { label: "For every call" },
} as const;

/** What each thing that can fail is called. */
export const failures = {
  discovery: { label: "Refresh failed", title: "Its tools could not be discovered" },
  test: { label: "Test failed", title: "Its last test failed" },
  call: { label: "Call failed", title: "Its last call failed" },
  sign_in: { label: "Sign-in failed", title: "Its last sign-in failed" },
} as const;

/** The key under which every query about endpoints is. */
export const endpointsKey = ["endpoints"];

/** Addresses a request to one endpoint. */
export function at(ref: string) {
  return { params: { path: { ref } } };
}

export function getEndpoint(ref: string): Promise<Endpoint> {
  return body(api.GET("/api/v1/endpoints/{ref}", at(ref)));
}

export function patchEndpoint(endpoint: Endpoint, patch: Schemas["EndpointPatch"]): Promise<Endpoint> {
  return body(api.PATCH("/api/v1/endpoints/{ref}", { ...at(endpoint.id), body: patch }));
}

/** Reports whether an admin connects the endpoint for everyone, by signing in at its service. */
export function usesSignIn({ auth }: Endpoint): boolean {
  return auth.type === "oauth" && auth.grant !== "client_credentials" && !auth.per_person;
}

/** Reports whether an endpoint cannot be used until an admin signs in, or connects their own account to list its tools. */
export function awaitsSignIn(endpoint: Endpoint): boolean {
  return (usesSignIn(endpoint) || Boolean(endpoint.auth.per_person)) && endpoint.auth.needs_login;
}

/** Returns the origin of an address, if it is one. */
export function originOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}
