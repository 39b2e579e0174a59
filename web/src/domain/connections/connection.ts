import { queryOptions } from "@tanstack/react-query";
import { allItems, api, type Schemas } from "@/api/client";
import { endpointsQuery } from "@/api/queries";
import type { StatusLook } from "@/components/Badge";

/** An endpoint that takes each person's own login or key, and how that of the signed-in person stands. */
export type Connection = Schemas["EndpointConnection"];

/** What someone needs to know of an endpoint to give it their login or key. */
export type Destination = Pick<Connection, "endpoint_id" | "endpoint" | "origin" | "type" | "takes_username">;

/** Its key is under that of the endpoints, as an edit of one can add it to this list, or end its logins. */
export const connectionsQuery = queryOptions({
  queryKey: [...endpointsQuery.queryKey, { of: "self" }],
  queryFn: () => allItems((query) => api.GET("/api/v1/connections", { params: { query } })),
});

export const connectionStatuses: Record<Connection["status"], StatusLook> = {
  not_connected: { label: "Not connected", tone: "neutral" },
  connected: { label: "Connected", tone: "success" },
  refused: { label: "Refused", tone: "warning" },
};

/** What a person gives an endpoint of each type: as the label of its field, and within a sentence. */
export const credentials: Record<Connection["type"], { label: string; noun: string }> = {
  api_key: { label: "API key", noun: "key" },
  bearer: { label: "Token", noun: "token" },
  basic: { label: "Password", noun: "password" },
  oauth: { label: "Sign-in", noun: "login" },
};

/** Says where a person's credential goes. */
export function describeDestination({ type, origin }: Destination): string {
  return `Your ${credentials[type].noun} is stored encrypted, sent only to ${origin}, and never shown again.`;
}
