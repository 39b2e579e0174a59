import { createRoute } from "@tanstack/react-router";
import { lazyPage, shellRoute } from "@/session/routes";
import { readFilter, readQueueFilter } from "./filter";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/scores",
  validateSearch: readFilter,
  component: lazyPage(() => import("./ScoresPage"), "ScoresPage"),
});

const agreement = createRoute({
  getParentRoute: () => shellRoute,
  path: "/scores/$name",
  validateSearch: readFilter,
  component: lazyPage(() => import("./ScorePage"), "ScorePage"),
});

const queue = createRoute({
  getParentRoute: () => shellRoute,
  path: "/scores/$name/queue",
  validateSearch: readQueueFilter,
  component: lazyPage(() => import("./ScoreQueuePage"), "ScoreQueuePage"),
});

export const scoreRoutes = [list, agreement, queue] as const;
