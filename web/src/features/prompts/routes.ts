import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts",
  component: lazyPage(() => import("./PromptsPage"), "PromptsPage"),
});

const prompt = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name",
  validateSearch: (search): { run?: string } => ({ run: optionalText(search.run) }),
  component: lazyPage(() => import("./PromptPage"), "PromptPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name/versions",
  validateSearch: (search): { version?: number; against?: number } => ({
    version: Number(search.version) || undefined,
    against: Number(search.against) || undefined,
  }),
  component: lazyPage(() => import("./versions/VersionsPage"), "VersionsPage"),
});

export const promptRoutes = [list, prompt, versions] as const;
