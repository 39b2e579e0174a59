import { createRoute } from "@tanstack/react-router";
import { lazyPage, shellRoute } from "@/session/routes";
import { readFilter } from "./filter";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs",
  validateSearch: readFilter,
  component: lazyPage(() => import("./RunsPage"), "RunsPage"),
});

const run = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id",
  component: lazyPage(() => import("./RunPage"), "RunPage"),
});

const session = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/sessions/$name",
  component: lazyPage(() => import("./SessionPage"), "SessionPage"),
});

export const runRoutes = [list, run, session] as const;
