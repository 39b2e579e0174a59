import { createRoute } from "@tanstack/react-router";
import { type CaseSearch, caseSearch } from "@/domain/runs/caseSearch";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";

const fork = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id/fork",
  validateSearch: (search): CaseSearch & { turn?: number; run?: string } => ({
    ...caseSearch(search),
    turn: Number(search.turn) || undefined,
    run: optionalText(search.run),
  }),
  component: lazyPage(() => import("./ForkPage"), "ForkPage"),
});

const comparison = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/$id/compare/$other",
  validateSearch: caseSearch,
  component: lazyPage(() => import("./ComparisonPage"), "ComparisonPage"),
});

const sideBySide = createRoute({
  getParentRoute: () => shellRoute,
  path: "/prompts/$name/side-by-side",
  component: lazyPage(() => import("./SideBySidePage"), "SideBySidePage"),
});

export const forkRoutes = [fork, comparison, sideBySide] as const;
