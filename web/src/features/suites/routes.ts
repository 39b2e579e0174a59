import { createRoute } from "@tanstack/react-router";
import { lazyPage, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/suites",
  component: lazyPage(() => import("./SuitesPage"), "SuitesPage"),
});

const suite = createRoute({
  getParentRoute: () => shellRoute,
  path: "/suites/$name",
  component: lazyPage(() => import("./SuitePage"), "SuitePage"),
});

const check = createRoute({
  getParentRoute: () => shellRoute,
  path: "/suites/$name/checks/$id",
  component: lazyPage(() => import("./checks/CheckPage"), "CheckPage"),
});

export const suiteRoutes = [list, suite, check] as const;
