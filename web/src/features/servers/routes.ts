import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/servers",
  component: lazyPage(() => import("./ServersPage"), "ServersPage"),
});

const detail = createRoute({
  getParentRoute: () => shellRoute,
  path: "/servers/$ref",
  validateSearch: (search): { tool?: string; tab?: "warnings" | "changes" | "connections"; change?: string } => ({
    tool: optionalText(search.tool),
    tab: (["warnings", "changes", "connections"] as const).find((tab) => tab === search.tab),
    change: optionalText(search.change),
  }),
  component: lazyPage(() => import("./EndpointPage"), "EndpointPage"),
});

export const serverRoutes = [list, detail] as const;
