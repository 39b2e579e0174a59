import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/tools",
  validateSearch: (search): { tool?: string; add?: true } => ({
    tool: optionalText(search.tool),
    add: search.add ? true : undefined,
  }),
  component: lazyPage(() => import("./ToolsPage"), "ToolsPage"),
});

export const toolRoutes = [list] as const;
