import { queryOptions } from "@tanstack/react-query";
import { allItems, api, body } from "./client";
import { hasStatus } from "./problem";

/** Its data is null if nobody is signed in. */
export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () =>
    body(api.GET("/api/v1/session")).catch((error) => (hasStatus(error, 401) ? null : Promise.reject(error))),
});

export const endpointsQuery = queryOptions({
  queryKey: ["endpoints"],
  queryFn: () => allItems((query) => api.GET("/api/v1/endpoints", { params: { query } })),
});

export function endpointToolsQuery(ref: string) {
  return queryOptions({
    queryKey: ["endpoints", ref, "tools"],
    queryFn: () => allItems((query) => api.GET("/api/v1/endpoints/{ref}/tools", { params: { path: { ref }, query } })),
  });
}

export const providersQuery = queryOptions({
  queryKey: ["providers"],
  queryFn: () => allItems((query) => api.GET("/api/v1/providers", { params: { query } })),
});

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: () => allItems((query) => api.GET("/api/v1/projects", { params: { query } })),
});
