import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/servers",
  component: lazyPage(() => import("./ServersPage"), "ServersPage"),
});

const detail = createRoute({
  getParentRoute: () => shellRoute,
  path: "/servers/$ref",
  validateSearch: (search): { tool?: string; tab?: "warnings" } => ({
    tool: optionalText(search.tool),
    tab: search.tab === "warnings" ? "warnings" : undefined,
  }),
  component: lazyPage(() => import("./EndpointPage"), "EndpointPage"),
});

export const serverRoutes = [list, detail] as const;
