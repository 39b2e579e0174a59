import { createRoute } from "@tanstack/react-router";
import { lazyPage, shellRoute } from "@/session/routes";
import { type Filter, readFilter } from "./filter";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/queue",
  validateSearch: (search): Filter & { show?: "submitted" } => ({
    ...readFilter(search),
    show: search.show === "submitted" ? search.show : undefined,
  }),
  component: lazyPage(() => import("./pages"), "QueuePage"),
});

const work = createRoute({
  getParentRoute: () => shellRoute,
  path: "/queue/$id",
  validateSearch: readFilter,
  component: lazyPage(() => import("./pages"), "WorkPage"),
});

export const queueRoutes = [list, work] as const;
