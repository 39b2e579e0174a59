import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools",
  component: lazyRouteComponent(() => import("./ToolsPage"), "ToolsPage"),
});

export const toolRoutes = [list] as const;
