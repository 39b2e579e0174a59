import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools",
  validateSearch: (search): { tool?: string; add?: true } => ({
    tool: search.tool?.toString(),
    add: search.add ? true : undefined,
  }),
  component: lazyRouteComponent(() => import("./ToolsPage"), "ToolsPage"),
});

export const toolRoutes = [list] as const;
