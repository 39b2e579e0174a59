import { createRoute } from "@tanstack/react-router";
import { versionsSearch } from "@/domain/documents/versions/search";
import { checkSearch } from "@/domain/suites/checks/search";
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
  validateSearch: checkSearch,
  component: lazyPage(() => import("./checks/CheckPage"), "CheckPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/suites/$name/versions",
  validateSearch: versionsSearch,
  component: lazyPage(() => import("./VersionsPage"), "VersionsPage"),
});

export const suiteRoutes = [list, suite, check, versions] as const;
