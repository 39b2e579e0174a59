import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/servers",
  component: lazyRouteComponent(() => import("./ServersPage"), "ServersPage"),
});

export const serverRoutes = [list] as const;
