import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";

const fork = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id/fork",
  validateSearch: (search): { turn?: number; run?: string } => ({
    turn: Number(search.turn) || undefined,
    run: optionalText(search.run),
  }),
  component: lazyPage(() => import("./ForkPage"), "ForkPage"),
});

const comparison = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id/compare/$other",
  component: lazyPage(() => import("./ComparisonPage"), "ComparisonPage"),
});

const sideBySide = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name/side-by-side",
  component: lazyPage(() => import("./SideBySidePage"), "SideBySidePage"),
});

export const forkRoutes = [fork, comparison, sideBySide] as const;
