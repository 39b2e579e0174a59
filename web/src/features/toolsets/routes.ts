import { createRoute } from "@tanstack/react-router";
import { versionsSearch } from "@/domain/documents/versions/search";
import { lazyPage, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/toolsets",
  component: lazyPage(() => import("./ToolsetsPage"), "ToolsetsPage"),
});

const toolset = createRoute({
  getParentRoute: () => shellRoute,
  path: "/toolsets/$name",
  component: lazyPage(() => import("./ToolsetPage"), "ToolsetPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/toolsets/$name/versions",
  validateSearch: versionsSearch,
  component: lazyPage(() => import("./VersionsPage"), "VersionsPage"),
});

export const toolsetRoutes = [list, toolset, versions] as const;
