import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";
import { readFilter } from "./filter";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs",
  validateSearch: readFilter,
  component: lazyRouteComponent(() => import("./RunsPage"), "RunsPage"),
});

const run = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id",
  component: lazyRouteComponent(() => import("./RunPage"), "RunPage"),
});

export const runRoutes = [list, run] as const;
