import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";
import { readCallFilter, readTaskFilter, type TaskFilter } from "./filters";

const tasks = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name",
  validateSearch: (search): TaskFilter & { task?: string } => ({
    ...readTaskFilter(search),
    task: optionalText(search.task),
  }),
  component: lazyPage(() => import("./tasks/TasksPage"), "TasksPage"),
});

const batches = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name/batches",
  component: lazyPage(() => import("./batches/BatchesPage"), "BatchesPage"),
});

const pipelineCalls = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name/calls",
  validateSearch: readCallFilter,
  component: lazyPage(() => import("./calls/CallsPage"), "PipelineCallsPage"),
});

const charts = createRoute({
  getParentRoute: () => shellRoute,
  path: "/pipelines/$name/charts",
  component: lazyPage(() => import("./charts/ChartsPage"), "ChartsPage"),
});

const projectCalls = createRoute({
  getParentRoute: () => shellRoute,
  path: "/runs/calls",
  validateSearch: readCallFilter,
  component: lazyPage(() => import("./calls/CallsPage"), "ProjectCallsPage"),
});

export const explorerRoutes = [tasks, batches, pipelineCalls, charts, projectCalls] as const;
