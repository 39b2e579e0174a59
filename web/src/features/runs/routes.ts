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

export const runRoutes = [list, run] as const;
