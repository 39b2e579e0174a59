import { createRootRoute, createRoute, redirect, retainSearchParams } from "@tanstack/react-router";
import { Shell } from "./Shell";

export const rootRoute = createRootRoute();

/** The parent of every page that needs a sign-in. Links among them keep `?project=`. */
export const shellRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "shell",
  validateSearch: (search): { project?: string } => (search.project ? { project: String(search.project) } : {}),
  search: { middlewares: [retainSearchParams(["project"])] },
  component: Shell,
});

export const homeRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "/",
  beforeLoad: () => {
    throw redirect({ to: "/prompts" });
  },
});
