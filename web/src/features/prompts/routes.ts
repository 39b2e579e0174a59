import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts",
  component: lazyRouteComponent(() => import("./PromptsPage"), "PromptsPage"),
});

export const promptRoutes = [list] as const;
