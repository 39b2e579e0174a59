import { createRoute } from "@tanstack/react-router";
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
  component: lazyPage(() => import("../changes/ToolChangesPage"), "ToolChangesPage"),
});

export const toolRoutes = [list, changes] as const;
