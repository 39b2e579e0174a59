import { createRoute } from "@tanstack/react-router";
import { versionsSearch } from "@/domain/documents/versions/search";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools",
  validateSearch: (search): { tool?: string; add?: true } => ({
    tool: optionalText(search.tool),
    add: search.add ? true : undefined,
  }),
  component: lazyPage(() => import("./ToolsPage"), "ToolsPage"),
});

const changes = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools/$name/changes",
  validateSearch: (search): { change?: string } => ({ change: optionalText(search.change) }),
  component: lazyPage(() => import("./ToolChangesPage"), "ToolChangesPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools/$name/versions",
  validateSearch: versionsSearch,
  component: lazyPage(() => import("./VersionsPage"), "VersionsPage"),
});

export const toolRoutes = [list, changes, versions] as const;
