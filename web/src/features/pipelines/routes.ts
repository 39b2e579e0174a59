import { createRoute } from "@tanstack/react-router";
import { versionsSearch } from "@/domain/documents/versions/search";
import { lazyPage, shellRoute } from "@/session/routes";

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines",
  component: lazyPage(() => import("./PipelinesPage"), "PipelinesPage"),
});

// Any word may be a pipeline's name, but no name has an @.
const fresh = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/@new",
  component: lazyPage(() => import("./BuilderPage"), "NewPipelinePage"),
});

const builder = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name/builder",
  component: lazyPage(() => import("./BuilderPage"), "BuilderPage"),
});

const versions = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name/versions",
  validateSearch: versionsSearch,
  component: lazyPage(() => import("./VersionsPage"), "VersionsPage"),
});

export const pipelineRoutes = [list, fresh, builder, versions] as const;
