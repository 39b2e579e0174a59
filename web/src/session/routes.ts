import { createRootRoute, createRoute, lazyRouteComponent, retainSearchParams } from "@tanstack/react-router";
import { untilReconnected } from "@/api/connection";

export const rootRoute = createRootRoute();

/** The parent of every page that needs a sign-in. Links among them keep `?project=`. The router gives it its frame. */
export const shellRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "shell",
  validateSearch: (search): { project?: string } => ({ project: optionalText(search.project) }),
  search: { middlewares: [retainSearchParams(["project"])] },
});

/** Reads a search parameter, which the router has parsed as JSON if it could. */
export function optionalText(value: unknown): string | undefined {
  return value === undefined || value === "" ? undefined : String(value);
}

/** The router reloads the app if a page's script cannot be fetched. This makes it wait until there is a server. */
export const lazyPage: typeof lazyRouteComponent = (load, name) =>
  lazyRouteComponent(
    () =>
      load().catch(async (error: unknown) => {
        await untilReconnected();
        throw error;
      }),
    name,
  );
