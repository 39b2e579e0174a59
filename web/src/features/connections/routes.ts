import { createRoute } from "@tanstack/react-router";
import { lazyPage, shellRoute } from "@/session/routes";

export const connectionsRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "/connections",
  component: lazyPage(() => import("./ConnectionsPage"), "ConnectionsPage"),
});
