import { createRoute } from "@tanstack/react-router";
import { versionsSearch } from "@/domain/documents/versions/search";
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
  validateSearch: versionsSearch,
  component: lazyPage(() => import("./VersionsPage"), "VersionsPage"),
});

export const promptRoutes = [list, prompt, versions] as const;
