import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { shellRoute } from "@/shell/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts",
  component: lazyRouteComponent(() => import("./PromptsPage"), "PromptsPage"),
});

const prompt = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name",
  validateSearch: (search): { run?: string } => ({ run: search.run?.toString() }),
  component: lazyRouteComponent(() => import("./PromptPage"), "PromptPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name/versions",
  validateSearch: (search): { version?: number; against?: number } => ({
    version: Number(search.version) || undefined,
    against: Number(search.against) || undefined,
  }),
  component: lazyRouteComponent(() => import("./versions/VersionsPage"), "VersionsPage"),
});

export const promptRoutes = [list, prompt, versions] as const;
