import { createRoute, createRouter, parseSearchWith } from "@tanstack/react-router";
import { accountRoutes } from "@/features/account/routes";
import { connectionsRoute } from "@/features/connections/routes";
import { explorerRoutes } from "@/features/explorer/routes";
import { forkRoutes } from "@/features/forks/routes";
import { inboxRoute } from "@/features/inbox/routes";
import { pipelineRoutes } from "@/features/pipelines/routes";
import { promptRoutes } from "@/features/prompts/routes";
import { queueRoutes } from "@/features/queue/routes";
import { runRoutes } from "@/features/runs/routes";
import { scoreRoutes } from "@/features/scores/routes";
import { serverRoutes } from "@/features/servers/routes";
import { settingsRoute } from "@/features/settings/routes";
import { suiteRoutes } from "@/features/suites/routes";
import { toolRoutes } from "@/features/tools/routes";
import { toolsetRoutes } from "@/features/toolsets/routes";
import { rootRoute, shellRoute } from "@/session/routes";
import { PageFailed, PageNotFound, PagePending } from "./Fallbacks";
import { Home } from "./Home";
import { Shell } from "./Shell";

// The frame shows parts of the screens, such as the inbox's count, so their parent route gets it only here.
shellRoute.update({ component: Shell });

const homeRoute = createRoute({ getParentRoute: () => shellRoute, path: "/", component: Home });

const routeTree = rootRoute.addChildren([
  ...accountRoutes,
  shellRoute.addChildren([
    homeRoute,
    ...promptRoutes,
    ...toolRoutes,
    ...toolsetRoutes,
    ...runRoutes,
    ...forkRoutes,
    ...suiteRoutes,
    ...scoreRoutes,
    inboxRoute,
    ...pipelineRoutes,
    ...explorerRoutes,
    ...queueRoutes,
    ...serverRoutes,
    connectionsRoute,
    settingsRoute,
  ]),
]);

/** Reads a search parameter as JSON only if that loses nothing: `1.0` may be a name, and a long number an order's id. */
function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text); // the router keeps the text if this throws
  return JSON.stringify(value) === text ? value : text;
}

export const router = createRouter({
  routeTree,
  parseSearch: parseSearchWith(parseExactly),
  defaultPreload: "intent",
  defaultPendingMinMs: 0,
  defaultPendingComponent: PagePending,
  defaultErrorComponent: PageFailed,
  defaultNotFoundComponent: PageNotFound,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
