import { createRouter } from "@tanstack/react-router";
import { Loading } from "./components/States";
import { promptRoutes } from "./features/prompts/routes";
import { runRoutes } from "./features/runs/routes";
import { serverRoutes } from "./features/servers/routes";
import { settingRoutes } from "./features/settings/routes";
import { toolRoutes } from "./features/tools/routes";
import { homeRoute, rootRoute, shellRoute } from "./shell/routes";

const routeTree = rootRoute.addChildren([
  shellRoute.addChildren([homeRoute, ...promptRoutes, ...toolRoutes, ...runRoutes, ...serverRoutes, ...settingRoutes]),
]);

export const router = createRouter({
  routeTree,
  defaultPreload: "intent",
  defaultPendingComponent: () => Loading({}),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
